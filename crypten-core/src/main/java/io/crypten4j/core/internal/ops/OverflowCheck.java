package io.crypten4j.core.internal.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.internal.value.Encoding;
import io.crypten4j.core.internal.value.Plain;
import io.crypten4j.core.internal.value.Secret;
import io.crypten4j.core.internal.value.Value;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares a simulated result with the same operation on doubles, to find what wrapped around. */
record OverflowCheck(String name, Plain[] inputs, Secret result, boolean rescales) {
  private static final List<String> LIBRARY =
      List.of(
          "java.",
          "jdk.",
          "io.crypten4j.core.internal.",
          "io.crypten4j.autograd.",
          "io.crypten4j.nn.");

  static Plain inTheClear(Value value) {
    return value instanceof Secret secret ? secret.simulated() : (Plain) value;
  }

  /** A result must stay below this power of two. */
  static int limitBits(Secret result, boolean rescales) {
    int scale = result.fractionalBits();
    int session = result.context().machine().fractionalBits();
    return 62 - scale - (rescales ? Math.min(scale, session) : 0);
  }

  /** The first overflow, if any. The roots are numbers that the operation squares. */
  @Nullable OverflowException find(Plain expected, Value[] operands, @Nullable Plain roots) {
    OverflowException square = roots == null ? null : inSquares((Secret) operands[0], roots);
    return square != null || result.dtype() != DType.REAL ? square : inResult(expected, operands);
  }

  /** A square that wraps around can leave a plausible result, so each is checked itself. */
  private @Nullable OverflowException inSquares(Secret x, Plain roots) {
    int limitBits = 62 - 2 * Math.max(x.fractionalBits(), x.context().machine().fractionalBits());
    double[] values = roots.toDoubles();
    for (int i = 0; i < values.length; i++) {
      if (values[i] * values[i] >= Math.scalb(1.0, limitBits)) {
        return overflow(name, x, i, "of the input leads to a square that passes 2^" + limitBits);
      }
    }
    return null;
  }

  private @Nullable OverflowException inResult(Plain expected, Value[] operands) {
    int scale = result.fractionalBits();
    int session = result.context().machine().fractionalBits();
    int limitBits = limitBits(result, rescales);
    double limit = Math.scalb(1.0, limitBits);
    double[] wanted = expected.toDoubles();
    double[] got = result.simulated().toDoubles();
    // Where a public operand is an infinite mask, the result is meant to be large and finite.
    boolean masked =
        Arrays.stream(operands)
            .anyMatch(operand -> operand instanceof Plain plain && largest(plain) >= 1e18);
    double largestInput = Arrays.stream(inputs).mapToDouble(OverflowCheck::largest).max().orElse(0);
    // A square that overflows inside an operation shows only as a wrong result.
    boolean mayWrapInside = rescales && !masked && largestInput * largestInput * 4 >= limit;
    double slack =
        Math.scalb(1.0, 8 - Math.min(scale, session)) + largestInput * Math.scalb(1.0, 2 - session);
    for (int i = 0; i < wanted.length; i++) {
      double size = Math.abs(wanted[i]);
      boolean undefined =
          Double.isNaN(size)
              || (masked && size >= 1e18)
              || (Double.isInfinite(size) && !name.equals("exp"));
      if (!undefined && size >= limit) {
        return overflow(
            name,
            result,
            i,
            "reaches about 2^"
                + Math.min(1023, Math.getExponent(size))
                + ", and must stay below 2^"
                + limitBits);
      }
      if (!undefined
          && mayWrapInside
          && Math.abs(got[i] - wanted[i]) > Math.min(slack, 0.25 + size) + size / 64
          && !isBilinear(name)) {
        return overflow(
            name, result, i, "is wrong, because a value on the way to it passes 2^" + limitBits);
      }
    }
    return null;
  }

  /**
   * Sums of products may wrap on the way without harm, and differ where a public operand is
   * rounded.
   */
  private static boolean isBilinear(String name) {
    return name.equals("matmul") || name.equals("convolution");
  }

  static double largest(Plain values) {
    return Arrays.stream(values.toDoubles()).map(Math::abs).max().orElse(0);
  }

  private static OverflowException overflow(
      String name, Secret result, int element, String problem) {
    String line =
        StackWalker.getInstance()
            .walk(frames -> frames.filter(frame -> !isLibrary(frame.getClassName())).findFirst())
            .map(frame -> frame.toStackTraceElement().toString())
            .orElse("an unknown line");
    return new OverflowException(
        called(name)
            + " overflows at "
            + line
            + ": element "
            + Encoding.index(result.shape(), element)
            + " "
            + problem
            + ". Scale the data down, or use fewer fractional bits");
  }

  /** The tensor method that the user or a layer called, and the primitive if that is another. */
  private static String called(String primitive) {
    String method =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .takeWhile(frame -> isLibrary(frame.getClassName()))
                        .filter(frame -> frame.getClassName().startsWith("io.crypten4j.autograd."))
                        .map(StackWalker.StackFrame::getMethodName)
                        .reduce(primitive, (inner, outer) -> outer));
    return method.equals(primitive) ? method : method + " (in " + primitive + ")";
  }

  private static boolean isLibrary(String className) {
    return LIBRARY.stream().anyMatch(className::startsWith);
  }
}
