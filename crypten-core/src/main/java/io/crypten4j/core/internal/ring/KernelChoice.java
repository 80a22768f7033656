package io.crypten4j.core.internal.ring;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Picks the ring kernel from facts about the CPU. A trial run would mislead, since vector code is
 * slow until it is compiled.
 */
final class KernelChoice {
  static final String PROPERTY = "crypten4j.kernel";
  static final String AUTO = "auto";
  static final String SCALAR = "scalar";
  static final String PLAIN = "vector-plain";
  static final String WINOGRAD = "vector-winograd";

  private static final Logger LOG = LoggerFactory.getLogger(RingKernels.class);

  private KernelChoice() {}

  static RingKernel named(String name) {
    return switch (name) {
      case AUTO -> automatic();
      case SCALAR -> RingKernels.scalar();
      case PLAIN, WINOGRAD -> of(name, new TiledMultiplier(tile(name)));
      default ->
          throw new IllegalArgumentException(
              "%s is '%s'; expected %s, %s, %s or %s"
                  .formatted(PROPERTY, name, AUTO, SCALAR, PLAIN, WINOGRAD));
    };
  }

  /** The kernel that gives {@code packing} every product that is worth packing. */
  static RingKernel of(String name, Multiplier packing) {
    return new BlockedKernel(
        name, product -> DirectMultiplier.suits(product) ? DirectMultiplier.of(product) : packing);
  }

  private static RingKernel automatic() {
    if (!hasVectorModule()) {
      LOG.info("Using the scalar ring kernel; --add-modules=jdk.incubator.vector is faster");
      return RingKernels.scalar();
    }
    String name =
        hasOptimisingCompiler()
            ? suiting(System.getProperty("os.arch", ""), tile(WINOGRAD).lanes(), isAmd())
            : SCALAR;
    LOG.debug("Using the {} ring kernel", name);
    return named(name);
  }

  /** Only x86 from AVX2 on gains by vectors of longs, and only AMD's AVX-512 multiplies fast. */
  static String suiting(String architecture, int lanes, boolean amd) {
    if (lanes < 4 || !(architecture.equals("amd64") || architecture.equals("x86_64"))) {
      return SCALAR;
    }
    return lanes >= 8 && amd ? PLAIN : WINOGRAD;
  }

  static Tile tile(String name) {
    if (!hasVectorModule()) {
      throw new IllegalArgumentException(
          PROPERTY + " is '" + name + "', which needs --add-modules=jdk.incubator.vector");
    }
    String type = name.equals(PLAIN) ? ".VectorPlainTile" : ".VectorWinogradTile";
    try {
      return Class.forName(Tile.class.getPackageName() + type)
          .asSubclass(Tile.class)
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "cannot load the " + name + " kernel; -D" + PROPERTY + "=scalar does without it", e);
    }
  }

  private static boolean hasVectorModule() {
    return ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent();
  }

  /** Without HotSpot's last tier, the Vector API allocates an object for each operation. */
  private static boolean hasOptimisingCompiler() {
    String mode = System.getProperty("java.vm.info", "");
    return System.getProperty("java.vm.name", "").contains("Server VM")
        && !mode.contains("emulated-client")
        && !mode.contains("interpreted");
  }

  private static boolean isAmd() {
    String windows = System.getenv("PROCESSOR_IDENTIFIER");
    if (windows != null) {
      return windows.contains("AuthenticAMD");
    }
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"), StandardCharsets.UTF_8)) {
      return lines.limit(4).anyMatch(line -> line.contains("AuthenticAMD"));
    } catch (IOException | UncheckedIOException e) {
      // Winograd's tile is never far behind, so it serves an unknown vendor.
      return false;
    }
  }
}
