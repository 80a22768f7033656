package io.crypten4j.federated.split;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.io.TensorMessages;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Named plain tensors as one vector of integers, which can be shared without rounding. */
final class PackedStates {
  private static final int STATES = 2;

  private PackedStates() {}

  static PlainTensor pack(List<Map<String, Tensor>> states) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeInt(states.size());
      for (Map<String, Tensor> state : states) {
        out.writeInt(state.size());
        for (Map.Entry<String, Tensor> entry : state.entrySet()) {
          byte[] message = TensorMessages.toBytes(entry.getValue().plain());
          out.writeUTF(entry.getKey());
          out.writeInt(message.length);
          out.write(message);
        }
      }
      out.write(new byte[Math.floorMod(-out.size(), Long.BYTES)]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    long[] words = new long[bytes.size() / Long.BYTES];
    ByteBuffer.wrap(bytes.toByteArray()).asLongBuffer().get(words);
    return PlainTensor.ofLongs(words);
  }

  /** The states of the layers and of their optimiser. */
  static List<Map<String, Tensor>> unpack(PlainTensor words) {
    ByteBuffer bytes = ByteBuffer.allocate(words.shape().numel() * Long.BYTES);
    bytes.asLongBuffer().put(words.toLongs());
    List<Map<String, Tensor>> states = new ArrayList<>();
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.array()))) {
      if (in.readInt() != STATES) {
        throw new IOException("another number of states");
      }
      while (states.size() < STATES) {
        Map<String, Tensor> state = new LinkedHashMap<>();
        for (int entries = in.readInt(); entries > 0; entries--) {
          state.put(in.readUTF(), Tensor.of(TensorMessages.fromBytes(in.readNBytes(in.readInt()))));
        }
        states.add(state);
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "the checkpoint is damaged: its plain layers are malformed", e);
    }
    return states;
  }
}
