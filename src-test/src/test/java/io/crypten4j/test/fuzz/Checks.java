package io.crypten4j.test.fuzz;

import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What the targets share. It avoids AssertJ, which would slow every run of the fuzzer. */
public final class Checks {
  static final List<PlainTensor> TENSORS =
      List.of(
          PlainTensor.scalar(1.5),
          PlainTensor.of(new double[][] {{1, -2, 3}, {0.25, 0, 6}}),
          PlainTensor.ofLongs(7, -8),
          PlainTensor.of(new long[0], Shape.of(2, 0, 3)),
          PlainTensor.of(new boolean[] {true, false}, Shape.of(2, 1)));

  /** What may be refused. */
  public interface Work {
    void run() throws IOException;
  }

  private Checks() {}

  /**
   * False if the work is refused, by an error that is no slip of a parser and holds one of the
   * texts, if any is given.
   */
  public static boolean refusable(Work work, String... causes) throws IOException {
    try {
      work.run();
      return true;
    } catch (IllegalArgumentException e) {
      if (e instanceof NumberFormatException
          || (causes.length > 0
              && Stream.of(causes).noneMatch(String.valueOf(e.getMessage())::contains))) {
        throw new AssertionError(
            "the refusal is not as documented, with one of " + List.of(causes), e);
      }
      return false;
    }
  }

  /** Empty if the parser refuses as documented: by an error that starts with the input's name. */
  public static <T> Optional<T> parsed(String name, Supplier<T> parser) {
    try {
      return Optional.of(parser.get());
    } catch (IllegalArgumentException e) {
      if (!String.valueOf(e.getMessage()).startsWith(name)) {
        throw new AssertionError("the refusal does not name " + name, e);
      }
      return Optional.empty();
    }
  }

  public static void require(boolean holds, String claim) {
    if (!holds) {
      throw new AssertionError("it is not so that " + claim);
    }
  }

  public static void requireWellFormed(PlainTensor tensor) {
    require(tensor.toDoubles().length == tensor.shape().numel(), "the elements fill the shape");
    require(
        tensor.dtype() != DType.BOOL || Arrays.stream(tensor.toLongs()).allMatch(x -> x >>> 1 == 0),
        "booleans are 0 or 1");
  }
}
