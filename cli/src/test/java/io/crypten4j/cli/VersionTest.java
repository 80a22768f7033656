package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class VersionTest {
  @Test
  void printsTheVersionOfTheBuild() {
    StringWriter out = new StringWriter();
    int status = new CommandLine(new Crypten()).setOut(new PrintWriter(out)).execute("--version");
    assertThat(status).isZero();
    assertThat(out.toString()).matches("crypten \\d+\\.\\d+\\.\\d+(-\\w+)?\\R");
  }
}
