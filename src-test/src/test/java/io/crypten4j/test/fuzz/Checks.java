package io.crypten4j.test.fuzz;

import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What the targets share. It avoids AssertJ, which would slow every run of the fuzzer. */
final class Checks {
  static final List<PlainTensor> TENSORS =
      List.of(
          PlainTensor.scalar(1.5),
          PlainTensor.of(new double[][] {{1, -2, 3}, {0.25, 0, 6}}),
          PlainTensor.ofLongs(7, -8),
          PlainTensor.of(new long[0], Shape.of(2, 0, 3)),
          PlainTensor.of(new boolean[] {true, false}, Shape.of(2, 1)));

  private Checks() {}

  /** Empty if the parser refuses as documented: by an error that starts with the input's name. */
  static <T> Optional<T> parsed(String name, Supplier<T> parser) {
    try {
      return Optional.of(parser.get());
    } catch (IllegalArgumentException e) {
      if (!String.valueOf(e.getMessage()).startsWith(name)) {
        throw new AssertionError("the refusal does not name " + name, e);
      }
      return Optional.empty();
    }
  }

  static void require(boolean holds, String claim) {
    if (!holds) {
      throw new AssertionError("it is not so that " + claim);
    }
  }

  static void requireWellFormed(PlainTensor tensor) {
    require(tensor.toDoubles().length == tensor.shape().numel(), "the elements fill the shape");
    require(
        tensor.dtype() != DType.BOOL || Arrays.stream(tensor.toLongs()).allMatch(x -> x >>> 1 == 0),
        "booleans are 0 or 1");
  }
}
