package io.crypten4j.federated.split;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.test.fuzz.Checks;
import io.crypten4j.test.fuzz.Target;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * An owner's plain layers in a split learner's checkpoint. The class is in this package because the
 * reader is not public.
 */
public final class PackedStatesTarget implements Target {
  @Override
  public List<byte[]> seeds() {
    Map<String, Tensor> layers =
        new TreeMap<>(Map.of("weight", Tensor.ones(2, 1), "steps", Tensor.ofLongs(3)));
    long[] words =
        PackedStates.pack(List.of(layers, Map.of("0.momentum_buffer", Tensor.of(0.5)))).toLongs();
    ByteBuffer bytes = ByteBuffer.allocate(words.length * Long.BYTES);
    bytes.asLongBuffer().put(words);
    return List.of(bytes.array());
  }

  @Override
  public boolean accepts(byte[] input) {
    long[] words = new long[input.length / Long.BYTES];
    ByteBuffer.wrap(input).asLongBuffer().get(words);
    Optional<List<Map<String, Tensor>>> states =
        Checks.parsed("the checkpoint", () -> PackedStates.unpack(PlainTensor.ofLongs(words)));
    states.ifPresent(
        read -> {
          PlainTensor packed = PackedStates.pack(read);
          Checks.require(read.size() == 2, "the layers and their optimiser have a state each");
          Checks.require(
              PackedStates.pack(PackedStates.unpack(packed)).equals(packed), "it round-trips");
        });
    return states.isPresent();
  }
}
