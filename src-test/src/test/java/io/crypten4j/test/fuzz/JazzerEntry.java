package io.crypten4j.test.fuzz;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What Jazzer calls. Its argument names a {@link Fuzzer}. It writes in the temporary folder. */
public final class JazzerEntry {
  /** The file that lists the seeds, since the order of a folder differs between machines. */
  static final String SEED_LIST = "seeds";

  private static Run run;

  /** Apart from the entry, whose coverage must not depend on what the target answers. */
  private record Run(Target target, Set<ByteBuffer> seeds) {
    void test(byte[] input) throws IOException {
      Checks.require(
          target.accepts(input) || !seeds.contains(ByteBuffer.wrap(input)), "the seed is valid");
    }
  }

  private JazzerEntry() {}

  public static void fuzzerInitialize(String[] arguments) throws IOException {
    Path folder = Path.of(System.getProperty("java.io.tmpdir"));
    Target target =
        Fuzzer.valueOf(arguments[0]).factory.in(Files.createDirectory(folder.resolve("files")));
    List<byte[]> seeds = target.seeds();
    List<String> files = new ArrayList<>();
    for (byte[] seed : seeds) {
      files.add(Files.write(folder.resolve("seed" + files.size()), seed).toString());
    }
    Files.writeString(folder.resolve(SEED_LIST), String.join(",", files));
    run = new Run(target, seeds.stream().map(ByteBuffer::wrap).collect(Collectors.toSet()));
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    run.test(input);
  }
}
