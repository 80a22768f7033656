package embedded;

import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
public class BootApplication implements CommandLineRunner {
  public static void main(String[] modules) {
    SpringApplication.run(BootApplication.class, modules).close();
  }

  @Override
  public void run(String... modules) {
    Main.main(modules);
  }
}
