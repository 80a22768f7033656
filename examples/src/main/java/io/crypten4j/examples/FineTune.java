package io.crypten4j.examples;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.nn.Batch;
import io.crypten4j.nn.Batches;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sgd;
import io.crypten4j.nn.onnx.OnnxExport;
import io.crypten4j.nn.onnx.OnnxModel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Fine-tunes a vendor's ONNX classifier on a shop's Fashion-MNIST images. The vendor never sees the
 * images, and the shop never sees the weights. Only the last layer learns, which is far cheaper.
 */
public final class FineTune {
  private FineTune() {}

  /**
   * The arguments are the model, for 784 pixels in any shape, and where the vendor writes the tuned
   * one.
   */
  public static void main(String[] args) {
    if (args.length != 2) {
      System.err.println("usage: FineTune MODEL.onnx TUNED.onnx");
      System.exit(2);
    }
    Session.local(
        List.of("vendor", "shop"),
        mpc ->
            tune(
                mpc,
                Path.of(args[0]),
                Path.of(args[1]),
                Integer.getInteger("rows", 2048),
                mpc.publicSeed()));
  }

  static void tune(Session mpc, Path modelFile, Path tunedFile, int rows, long order) {
    Party vendor = mpc.party("vendor");
    Party shop = mpc.party("shop");
    OnnxModel model = OnnxModel.secretFrom(vendor, () -> OnnxModel.read(modelFile));
    List<Parameter> parameters = model.parameters();
    parameters.subList(0, parameters.size() - 2).forEach(parameter -> parameter.setFrozen(true));

    FashionMnist data = new FashionMnist(FashionMnist.DEBIAN_FOLDER, "train", rows);
    int[] sizes = model.inputs().get(0).sizes().stream().mapToInt(Integer::intValue).toArray();
    int batchSize = sizes[0] < 0 ? 64 : sizes[0];
    sizes[0] = -1;
    Tensor x = Tensor.secret(shop, data::images).reshape(sizes);
    Tensor y = Tensor.secret(shop, data::labels);

    Optimizer sgd = Sgd.of(parameters, 0.05, 0.9);
    for (Batch batch : Batches.shuffled(x, y, batchSize, order)) {
      sgd.zeroGrad();
      model.forward(batch.x()).crossEntropy(batch.y()).backward();
      sgd.step();
    }

    // The tuned weights say something about the images: the shop must be content with that.
    Map<String, Tensor> tuned = new LinkedHashMap<>();
    model
        .state()
        .forEach(
            (name, weight) ->
                weight.revealTo(vendor).ifPresent(values -> tuned.put(name, Tensor.of(values))));
    if (vendor.isSelf()) {
      OnnxModel copy = OnnxModel.read(modelFile);
      copy.loadState(tuned);
      try {
        Files.write(tunedFile, OnnxExport.toBytes(copy, x.shape()));
      } catch (IOException e) {
        throw new UncheckedIOException("cannot write " + tunedFile, e);
      }
    }
  }
}
