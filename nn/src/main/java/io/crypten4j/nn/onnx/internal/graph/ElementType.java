package io.crypten4j.nn.onnx.internal.graph;

import io.crypten4j.core.DType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/** ONNX's element types that the library can hold. All floating-point ones become reals. */
public enum ElementType {
  FLOAT(1, DType.REAL, 32),
  UINT8(2, DType.INT, 8),
  INT8(3, DType.INT, 8),
  UINT16(4, DType.INT, 16),
  INT16(5, DType.INT, 16),
  INT32(6, DType.INT, 32),
  INT64(7, DType.INT, 64),
  BOOL(9, DType.BOOL, 8),
  FLOAT16(10, DType.REAL, 16),
  DOUBLE(11, DType.REAL, 64),
  UINT32(12, DType.INT, 32),
  UINT64(13, DType.INT, 64),
  BFLOAT16(16, DType.REAL, 16),
  UINT4(21, DType.INT, 4),
  INT4(22, DType.INT, 4),
  UINT2(25, DType.INT, 2),
  INT2(26, DType.INT, 2);

  /** The standard's other types, for a refusal to name. */
  private static final Map<Long, String> UNSUPPORTED =
      Map.of(
          8L,
          "STRING",
          14L,
          "COMPLEX64",
          15L,
          "COMPLEX128",
          17L,
          "FLOAT8E4M3FN",
          18L,
          "FLOAT8E4M3FNUZ",
          19L,
          "FLOAT8E5M2",
          20L,
          "FLOAT8E5M2FNUZ",
          23L,
          "FLOAT4E2M1",
          24L,
          "FLOAT8E8M0");

  public final int code;
  public final DType dtype;
  public final int bits;

  /** Of one element alone. Those of 2 and 4 bits share their bytes. */
  public final int bytes;

  ElementType(int code, DType dtype, int bits) {
    this.code = code;
    this.dtype = dtype;
    this.bits = bits;
    this.bytes = (int) bytesOf(1);
  }

  public static Optional<ElementType> find(long code) {
    return Arrays.stream(values()).filter(type -> type.code == code).findFirst();
  }

  public static ElementType of(long code) {
    return find(code)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "element type "
                        + code
                        + (UNSUPPORTED.containsKey(code) ? " (" + UNSUPPORTED.get(code) + ")" : "")
                        + " is not supported; expected one of "
                        + Arrays.toString(values())));
  }

  /** The room that so many elements take in a file. */
  public long bytesOf(long count) {
    return (count * bits + Byte.SIZE - 1) / Byte.SIZE;
  }

  /** Whether it holds fewer numbers than the library's doubles or 64-bit integers. */
  public boolean isNarrow() {
    return dtype != DType.BOOL && bytes < Long.BYTES;
  }

  /** How many values a narrow integer type has. */
  public long span() {
    return 1L << bits;
  }

  /** The smallest value of a narrow integer type. */
  public long least() {
    return isUnsigned() ? 0 : -span() / 2;
  }

  /** The largest value of a narrow integer type. */
  public long most() {
    return least() + span() - 1;
  }

  private boolean isUnsigned() {
    return switch (this) {
      case UINT2, UINT4, UINT8, UINT16, UINT32 -> true;
      default -> false;
    };
  }

  /** The value of a narrow integer type that has the same low bits. */
  long wrapped(long value) {
    return ((value - least()) & (span() - 1)) + least();
  }

  /** The nearest value of this floating-point type, and the even one at a tie. */
  public double rounded(double value) {
    return real(bitsOf(value));
  }

  /** A word whose low bits are those of an element of little-endian data. */
  long word(ByteBuffer data, int index) {
    return switch (bits) {
      case 2, 4 -> data.get(index / (Byte.SIZE / bits)) >> (index * bits % Byte.SIZE);
      case 8 -> data.get(index);
      case 16 -> data.getShort(2 * index);
      case 32 -> data.getInt(4 * index);
      default -> data.getLong(8 * index);
    };
  }

  /** The integer that a word's low bits stand for. */
  long integer(long word) {
    if (this == BOOL) {
      return word == 0 ? 0 : 1;
    }
    return isNarrow() ? wrapped(word) : word;
  }

  public double real(long word) {
    return switch (this) {
      case FLOAT -> Float.intBitsToFloat((int) word);
      case BFLOAT16 -> Float.intBitsToFloat((int) word << 16);
      case FLOAT16 -> half((int) word);
      default -> Double.longBitsToDouble(word);
    };
  }

  private static double half(int word) {
    int exponent = (word >> 10) & 31;
    int fraction = word & 1023;
    double size =
        exponent == 31
            ? (fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN)
            : Math.scalb(
                (double) (exponent == 0 ? fraction : fraction + 1024), Math.max(1, exponent) - 25);
    return (word & 0x8000) == 0 ? size : -size;
  }

  /** The bits of the nearest value of this floating-point type. */
  public long bitsOf(double value) {
    return switch (this) {
      case FLOAT -> Float.floatToRawIntBits((float) value);
      case BFLOAT16 -> brainBits(value);
      case FLOAT16 -> halfBits(value);
      default -> Double.doubleToRawLongBits(value);
    };
  }

  private static long brainBits(double value) {
    long word = Float.floatToIntBits((float) value);
    return (word + 0x7FFF + ((word >> 16) & 1)) >> 16;
  }

  private static long halfBits(double value) {
    int exponent = Math.max(-14, Math.min(16, Math.getExponent(value)));
    long size =
        Math.min(
            0x7C00,
            ((exponent + 14L) << 10)
                + (long) Math.min(4096, Math.rint(Math.scalb(Math.abs(value), 10 - exponent))));
    return Double.isNaN(value) ? 0x7E00 : (Math.copySign(1, value) < 0 ? 0x8000 : 0) | size;
  }
}
