package io.crypten4j.core.spi.words.kernels;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Facts about this CPU and JVM. What cannot be found out counts as false. */
final class Platform {
  private Platform() {}

  static boolean hasVectorModule() {
    return hasModule("jdk.incubator.vector");
  }

  /** Without HotSpot's last tier, the Vector API allocates an object for each operation. */
  static boolean hasOptimisingCompiler() {
    String mode = System.getProperty("java.vm.info", "");
    return System.getProperty("java.vm.name", "").contains("Server VM")
        && !mode.contains("emulated-client")
        && !mode.contains("interpreted");
  }

  static boolean isX86() {
    String architecture = System.getProperty("os.arch", "");
    return architecture.equals("amd64") || architecture.equals("x86_64");
  }

  static boolean isAmd() {
    return processor().contains("AuthenticAMD");
  }

  /** AMD's first Zen cores work on each 256-bit vector as two halves. */
  static boolean halvesVectors() {
    return isFirstZen(processor());
  }

  /** They are the models of family 23 below 48. */
  static boolean isFirstZen(String processor) {
    Matcher model = Pattern.compile("(?i)family\\W+23\\s+model\\W+(\\d+)").matcher(processor);
    return processor.contains("AuthenticAMD")
        && model.find()
        && Integer.parseInt(model.group(1)) < 48;
  }

  /** The vendor, family and model, as Windows or Linux words them. */
  private static String processor() {
    String windows = System.getenv("PROCESSOR_IDENTIFIER");
    if (windows != null) {
      return windows;
    }
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"), StandardCharsets.UTF_8)) {
      return lines.limit(4).collect(Collectors.joining("\n"));
    } catch (IOException | UncheckedIOException e) {
      return "";
    }
  }

  /** Some hypervisors hide fused multiply-add, which Java then imitates with BigDecimal. */
  static boolean hasFusedMultiplyAdd() {
    if (!hasModule("jdk.management")) {
      return false;
    }
    try {
      HotSpotDiagnosticMXBean vm =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      return vm != null && Boolean.parseBoolean(vm.getVMOption("UseFMA").getValue());
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private static boolean hasModule(String name) {
    return ModuleLayer.boot().findModule(name).isPresent();
  }
}
