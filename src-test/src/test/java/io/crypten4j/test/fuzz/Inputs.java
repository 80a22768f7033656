package io.crypten4j.test.fuzz;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The files that the targets start from, and those that they hand to a parser. */
public final class Inputs {
  private Inputs() {}

  /** The files that match a pattern such as {@code *.onnx} in a folder of the tests' resources. */
  static List<byte[]> matching(String folder, String glob) throws IOException {
    Path root = Path.of("src/test/resources").resolve(folder);
    PathMatcher pattern = root.getFileSystem().getPathMatcher("glob:" + glob);
    List<byte[]> contents = new ArrayList<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file :
          files.filter(each -> pattern.matches(root.relativize(each))).sorted().toList()) {
        contents.add(Files.readAllBytes(file));
      }
    }
    Checks.require(!contents.isEmpty(), folder + " holds " + glob);
    return contents;
  }

  public static Path write(Path file, byte[] bytes) throws IOException {
    // Some file systems flush a file that is overwritten, which would take most of the time.
    Files.deleteIfExists(file);
    return Files.write(file, bytes);
  }

  static void delete(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    }
  }

  /** Empty for bytes that protobuf itself refuses, and so keeps from the code under test. */
  public static <M> Optional<M> message(Parser<M> parser, byte[] bytes) {
    try {
      return Optional.of(parser.parseFrom(bytes));
    } catch (InvalidProtocolBufferException e) {
      return Optional.empty();
    }
  }
}
