package io.crypten4j.federated.serving;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.OnnxModel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The model and the messages that the targets of a service start from. */
final class SampleService {
  static final ServerOptions OPTIONS = ServerOptions.forJob("job").withStockBytes(0);

  private SampleService() {}

  /** It takes texts and ordered reals, and answers with texts, numbers and rejections. */
  static ServedModel model() {
    return ServedModel.of(Path.of("src/test/resources/classical/columns-logistic/model.onnx"))
        .withRange(new InputRange(0, 1))
        .withQuota(Integer.MAX_VALUE);
  }

  static Terms terms() {
    return Terms.of(model(), OnnxModel.read(model().file()), "owner", OPTIONS);
  }

  /** One row of zeros for each input. */
  static Map<String, PlainTensor> zeros(Terms terms) {
    Map<String, PlainTensor> inputs = new HashMap<>();
    terms
        .inputs()
        .forEach(input -> inputs.put(input.getName(), PlainTensor.of(new long[1], Shape.of(1, 1))));
    return inputs;
  }
}
