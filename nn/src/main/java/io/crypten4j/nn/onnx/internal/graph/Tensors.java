package io.crypten4j.nn.onnx.internal.graph;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.resources.SizeLimit;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/** Between ONNX's tensor messages and plain tensors. */
public final class Tensors {
  public static final int MAX_RANK = 32;

  private Tensors() {}

  /** Whether a checked model's constant carries its values. A weight has only its shape there. */
  public static boolean hasData(TensorProto tensor) {
    return tensor.hasRawData();
  }

  public static DType dtype(TensorProto tensor) {
    return ElementType.of(tensor.getDataType()).dtype;
  }

  public static Shape shape(TensorProto tensor) {
    double count = 1;
    for (long size : tensor.getDimsList()) {
      count *= size < 0 || size > SizeLimit.MAX_ELEMENTS ? Double.NaN : size;
    }
    if (!(count <= SizeLimit.MAX_ELEMENTS) || tensor.getDimsCount() > MAX_RANK) {
      throw new IllegalArgumentException(
          "tensor '"
              + tensor.getName()
              + "' has shape "
              + tensor.getDimsList().subList(0, Math.min(MAX_RANK, tensor.getDimsCount()))
              + "; at most "
              + SizeLimit.MAX_ELEMENTS
              + " elements and "
              + MAX_RANK
              + " dimensions are allowed");
    }
    return Shape.of(tensor.getDimsList().stream().mapToInt(Long::intValue).toArray());
  }

  /** Refuses a checked model's constant if its type, its shape or its data is wrong. */
  public static void check(TensorProto tensor) {
    ElementType type = ElementType.of(tensor.getDataType());
    Shape shape = shape(tensor);
    if (hasData(tensor)) {
      requireBytes(tensor, type, shape, tensor.getRawData().size());
    }
  }

  public static PlainTensor decode(TensorProto tensor) {
    ElementType type = ElementType.of(tensor.getDataType());
    Shape shape = shape(tensor);
    IntToLongFunction bits;
    long bytes;
    if (tensor.hasRawData() || type.bits < Byte.SIZE) {
      ByteBuffer data = packed(tensor).order(ByteOrder.LITTLE_ENDIAN);
      bits = i -> type.word(data, i);
      bytes = data.remaining();
    } else {
      bits = i -> listed(tensor, type, i);
      bytes = (long) type.bytes * listedCount(tensor, type);
    }
    requireBytes(tensor, type, shape, bytes);
    return type.dtype == DType.REAL
        ? Plain.reals(shape, shape.numel(), i -> type.real(bits.applyAsLong(i)))
        : Plain.integers(type.dtype, shape, shape.numel(), i -> type.integer(bits.applyAsLong(i)));
  }

  /** A list of elements narrower than a byte has a byte of them in each entry. */
  private static ByteBuffer packed(TensorProto tensor) {
    if (tensor.hasRawData()) {
      return tensor.getRawData().asReadOnlyByteBuffer().slice();
    }
    ByteBuffer data = ByteBuffer.allocate(tensor.getInt32DataCount());
    tensor.getInt32DataList().forEach(entry -> data.put(entry.byteValue()));
    return data.flip();
  }

  private static void requireBytes(TensorProto tensor, ElementType type, Shape shape, long bytes) {
    if (bytes != type.bytesOf(shape.numel())) {
      throw new IllegalArgumentException(
          "tensor '"
              + tensor.getName()
              + "' has "
              + bytes
              + " bytes of data, which is not "
              + type
              + " "
              + shape);
    }
  }

  private static int listedCount(TensorProto tensor, ElementType type) {
    return switch (type) {
      case FLOAT -> tensor.getFloatDataCount();
      case DOUBLE -> tensor.getDoubleDataCount();
      case INT64 -> tensor.getInt64DataCount();
      case UINT32, UINT64 -> tensor.getUint64DataCount();
      default -> tensor.getInt32DataCount();
    };
  }

  private static long listed(TensorProto tensor, ElementType type, int index) {
    return switch (type) {
      case FLOAT -> Float.floatToRawIntBits(tensor.getFloatData(index));
      case DOUBLE -> Double.doubleToRawLongBits(tensor.getDoubleData(index));
      case INT64 -> tensor.getInt64Data(index);
      case UINT32, UINT64 -> tensor.getUint64Data(index);
      default -> tensor.getInt32Data(index);
    };
  }

  /** A tensor's name, type and shape, without values. */
  public static TensorProto header(String name, Shape shape, int typeCode) {
    TensorProto.Builder header = TensorProto.newBuilder().setName(name).setDataType(typeCode);
    Arrays.stream(shape.toArray()).forEach(header::addDims);
    return header.build();
  }

  public static TensorProto encode(String name, PlainTensor values, int typeCode) {
    ElementType type = ElementType.of(typeCode);
    long[] bits =
        type.dtype == DType.REAL
            ? Arrays.stream(values.toDoubles()).mapToLong(type::bitsOf).toArray()
            : values.toLongs();
    byte[] bytes = new byte[Math.toIntExact(type.bytesOf(bits.length))];
    int step = Math.min(Byte.SIZE, type.bits);
    long at = 0;
    for (long word : bits) {
      for (int low = 0; low < type.bits; low += step, at += step) {
        bytes[(int) (at / Byte.SIZE)] |=
            (byte) (((word >>> low) & ((1 << step) - 1)) << (at % Byte.SIZE));
      }
    }
    ByteString data = UnsafeByteOperations.unsafeWrap(bytes);
    return header(name, values.shape(), typeCode).toBuilder().setRawData(data).build();
  }
}
