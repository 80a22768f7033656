package io.crypten4j.core.io;

import io.crypten4j.core.DType;
import io.crypten4j.core.spi.format.Failures;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A NumPy element type, such as {@code <f4}. */
record NpyType(ByteOrder order, char kind, int width) {
  /** A description of records is a list, of which only this start is read. */
  static final String RECORDS = "[";

  private static final Pattern KNOWN = Pattern.compile("([<>|=]?)(b1|[iu][1248]|f[248])");

  private static final Pattern TEXT = Pattern.compile("([<>|=]?)([SU])([1-9]\\d{0,6})");

  static NpyType parse(String name, String description) {
    Matcher match = KNOWN.matcher(description);
    if (!match.matches()) {
      throw unsupported(name, describe(description));
    }
    return new NpyType(
        order(match.group(1)), match.group(2).charAt(0), match.group(2).charAt(1) - '0');
  }

  /** A type of texts, whose width is the bytes that each has. */
  static NpyType parseText(String name, String description) {
    Matcher match = TEXT.matcher(description);
    if (!match.matches()) {
      throw Failures.refused(
          name,
          "holds no texts, which the model takes, but "
              + describe(description)
              + "; save it from array.astype(str)");
    }
    char kind = match.group(2).charAt(0);
    return new NpyType(
        order(match.group(1)),
        kind,
        Integer.parseInt(match.group(3)) * (kind == 'U' ? Integer.BYTES : 1));
  }

  private static ByteOrder order(String mark) {
    return switch (mark) {
      case "<" -> ByteOrder.LITTLE_ENDIAN;
      case ">" -> ByteOrder.BIG_ENDIAN;
      default -> ByteOrder.nativeOrder();
    };
  }

  private static IllegalArgumentException unsupported(String name, String what) {
    return Failures.refused(
        name,
        "holds "
            + what
            + "; expected booleans, integers of 8 to 64 bits or floats of 16 to 64 bits");
  }

  private static String describe(String description) {
    if (description.equals(RECORDS)) {
      return "records";
    }
    if (description.matches(".?c\\d+")) {
      return "complex numbers";
    }
    if (description.matches(".?O\\d*")) {
      return "Python objects";
    }
    return description.matches(".?[SU]\\d+") ? "text" : "elements of type '" + description + "'";
  }

  DType dtype() {
    return kind == 'b' ? DType.BOOL : kind == 'f' ? DType.REAL : DType.INT;
  }

  /** The next element, as a plain tensor's word. */
  long next(ByteBuffer bytes) {
    long signed =
        switch (width) {
          case 1 -> bytes.get();
          case 2 -> bytes.getShort();
          case 4 -> bytes.getInt();
          default -> bytes.getLong();
        };
    return switch (kind) {
      case 'b' -> signed == 0 ? 0 : 1;
      case 'u' -> signed & (-1L >>> (Long.SIZE - Byte.SIZE * width));
      case 'f' ->
          width == 8
              ? signed
              : Double.doubleToRawLongBits(
                  width == 4 ? Float.intBitsToFloat((int) signed) : half((int) signed));
      default -> signed;
    };
  }

  private static double half(int bits) {
    int exponent = (bits >> 10) & 31;
    int fraction = bits & 1023;
    double size;
    if (exponent == 31) {
      size = fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
    } else {
      size =
          exponent == 0
              ? Math.scalb((double) fraction, -24)
              : Math.scalb(1024.0 + fraction, exponent - 25);
    }
    return bits < 0 ? -size : size;
  }
}
