package io.crypten4j.test.fuzz;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.io.TensorMessages;
import java.util.List;
import java.util.Optional;

/** A tensor message is refused, or gives a tensor that survives being written and read again. */
final class TensorMessageTarget implements Target {

  @Override
  public List<byte[]> seeds() {
    return Checks.TENSORS.stream().map(TensorMessages::toBytes).toList();
  }

  @Override
  public boolean accepts(byte[] input) {
    Optional<PlainTensor> read =
        Checks.parsed("the tensor message", () -> TensorMessages.fromBytes(input));
    read.ifPresent(
        tensor -> {
          Checks.requireWellFormed(tensor);
          Checks.require(
              TensorMessages.fromBytes(TensorMessages.toBytes(tensor)).equals(tensor),
              "it round-trips");
        });
    return read.isPresent();
  }
}
