package io.crypten4j.nn.onnx;

import io.crypten4j.comm.spi.Sha256;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.model.Outline;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.function.Function;

/** Tells apart any two models that would be shared differently. */
final class ModelDigest {
  private ModelDigest() {}

  /** The function gives a secret constant by its owner's name. The outline fixes their shapes. */
  static byte[] of(Outline outline, Function<String, PlainTensor> constants) {
    MessageDigest digest = Sha256.start();
    byte[] graph = outline.model().toByteArray();
    ByteBuffer word = ByteBuffer.allocate(Long.BYTES);
    digest.update(word.putLong(0, graph.length).array());
    digest.update(graph);
    for (TensorProto tensor : outline.model().getGraph().getInitializerList()) {
      if (!Tensors.hasData(tensor)) {
        for (long value : ((Plain) constants.apply(outline.original(tensor.getName()))).words()) {
          digest.update(word.putLong(0, value).array());
        }
      }
    }
    return digest.digest();
  }
}
