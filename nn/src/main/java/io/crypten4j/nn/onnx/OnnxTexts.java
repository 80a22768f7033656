package io.crypten4j.nn.onnx;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.io.Texts;
import io.crypten4j.nn.spi.InputCoding;
import io.crypten4j.nn.spi.OutputCoding;

/**
 * Between texts, such as categories and class names, and the integers that a model takes or gives
 * for them.
 */
public final class OnnxTexts {
  private OnnxTexts() {}

  /**
   * An input for which {@link OnnxModel.Input#isText} holds. It has the texts' shape, and a hash of
   * each.
   */
  public static PlainTensor input(Texts texts) {
    return InputCoding.hashes(texts);
  }

  /**
   * The texts in one of the {@link OnnxModel#textOutputs}, whose last dimension holds their bytes.
   */
  public static Texts output(PlainTensor output) {
    return OutputCoding.texts(output);
  }
}
