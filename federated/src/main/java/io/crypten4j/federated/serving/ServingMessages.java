package io.crypten4j.federated.serving;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.federated.internal.wire.ServingCoding;
import io.crypten4j.federated.internal.wire.ServingReading;
import io.crypten4j.federated.internal.wire.ServingShape;
import io.crypten4j.federated.internal.wire.ServingType;
import io.crypten4j.nn.spi.InputCoding;
import io.crypten4j.nn.spi.OutputCoding;
import java.util.Arrays;

/** Between the service's messages and the library's types. */
final class ServingMessages {
  /** The most words in a query or an answer. */
  static final int MAX_WORDS = 1 << 23;

  static final int ID_BYTES = 16;

  private static final String CODING = "SERVING_CODING_";

  private ServingMessages() {}

  /** Room for so many words and their headers. */
  static int messageBytes(int words) {
    return words * Long.BYTES + (1 << 16);
  }

  static ServingShape shape(Shape shape) {
    return ServingShape.newBuilder()
        .addAllSizes(Arrays.stream(shape.toArray()).boxed().toList())
        .build();
  }

  static Shape shape(ServingShape shape) {
    return Shape.of(shape.getSizesList().stream().mapToInt(Integer::intValue).toArray());
  }

  static ServingType type(DType dtype) {
    return switch (dtype) {
      case BOOL -> ServingType.SERVING_TYPE_BOOL;
      case INT -> ServingType.SERVING_TYPE_INT;
      case REAL -> ServingType.SERVING_TYPE_REAL;
    };
  }

  static DType dtype(ServingType type) {
    return switch (type) {
      case SERVING_TYPE_BOOL -> DType.BOOL;
      case SERVING_TYPE_INT -> DType.INT;
      case SERVING_TYPE_REAL -> DType.REAL;
      default -> throw new IllegalArgumentException("a tensor has an unknown type");
    };
  }

  static ServingCoding coding(InputCoding coding) {
    return ServingCoding.valueOf(CODING + coding.name());
  }

  static InputCoding coding(ServingCoding coding) {
    if (coding == ServingCoding.UNRECOGNIZED) {
      throw new IllegalArgumentException("an input has an unknown coding");
    }
    return InputCoding.valueOf(coding.name().substring(CODING.length()));
  }

  static ServingReading reading(OutputCoding coding) {
    return ServingReading.valueOf("SERVING_READING_" + coding.name());
  }

  static <T> T parse(Parser<T> parser, byte[] bytes, String sender) {
    try {
      return parser.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new PeerException(sender, sender + " sent a malformed message");
    }
  }
}
