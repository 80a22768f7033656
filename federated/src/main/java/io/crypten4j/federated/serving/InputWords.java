package io.crypten4j.federated.serving;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.ClientShares;
import io.crypten4j.core.spi.tensor.Encoding;
import io.crypten4j.core.spi.tensor.Form;
import io.crypten4j.federated.internal.wire.ServingInput;
import io.crypten4j.nn.spi.InputCoding;
import java.util.stream.DoubleStream;

/** One input of a service as words: as a client makes them, and as the servers take them. */
record InputWords(ServingInput input) {
  InputCoding coding() {
    return ServingMessages.coding(input.getCoding());
  }

  /** The number of words for each element. */
  int perElement() {
    return coding().shape(Shape.of()).numel();
  }

  /** Refuses values that the service does not take. Texts are given as their hashes. */
  long[] encode(PlainTensor tensor) {
    DType dtype = ServingMessages.dtype(input.getType());
    if (tensor.dtype() == DType.REAL && dtype != DType.REAL) {
      throw new IllegalArgumentException(
          "the input '"
              + input.getName()
              + "' is REAL, but the model takes "
              + (coding() == InputCoding.TEXTS ? "texts" : dtype));
    }
    if (coding() == InputCoding.TEXTS) {
      return tensor.toLongs();
    }
    InputRange range = Terms.range(input);
    double[] values = tensor.toDoubles();
    for (int i = 0; i < values.length; i++) {
      if (!admits(range, dtype, values[i])) {
        throw new IllegalArgumentException(
            "the input '%s' is %s at index %s; the service takes values from %s to %s"
                .formatted(
                    input.getName(),
                    Double.isFinite(values[i]) ? "out of range" : "not finite",
                    Encoding.index(tensor.shape(), i),
                    range.low(),
                    range.high()));
      }
    }
    return coding().isOrdered()
        ? coding().encode(tensor).toLongs()
        : DoubleStream.of(values)
            .mapToLong(value -> (long) Math.rint(Math.scalb(value, input.getFractionalBits())))
            .toArray();
  }

  /** An end such as 0.1 is a little larger in a file of float32, and still means that end. */
  private boolean admits(InputRange range, DType dtype, double value) {
    return (value >= range.low() && value <= range.high())
        || (dtype == DType.REAL && (value == (float) range.low() || value == (float) range.high()))
        || (Double.isNaN(value) && coding().isOrdered());
  }

  /** The sum of all servers' shares, held to the range whatever the client has sent. */
  Tensor adopt(Session mpc, long[] share, Shape shape) {
    if (coding() == InputCoding.NUMBERS) {
      return Tensor.of(
          ClientShares.adoptClamped(
              mpc,
              share,
              shape,
              ServingMessages.dtype(input.getType()),
              input.getFractionalBits(),
              input.getLow(),
              input.getHigh()));
    }
    Form form = new Form(coding().shape(shape), DType.INT, 0, 0, false, 0);
    return coding()
        .clamp(
            Tensor.of(ClientShares.adopt(mpc, new ClientShares.Share(form, share))),
            input.getRangeLow(),
            input.getRangeHigh());
  }
}
