package io.crypten4j.test.fuzz;

import com.google.protobuf.InvalidProtocolBufferException;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.Lora;
import io.crypten4j.nn.onnx.OnnxExport;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.PrivateGeneration;
import io.crypten4j.nn.onnx.internal.model.ModelFile;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * An ONNX file is refused, or gives a model that describes itself and can be exported again. The
 * same bytes are also taken for the architecture that another party has sent.
 */
final class OnnxTarget extends SampleTarget {
  private final Path file;

  private OnnxTarget(Path folder, List<byte[]> samples) throws IOException {
    super(samples);
    Path own = Files.createDirectories(folder.resolve("model"));
    Files.write(own.resolve(OnnxSeeds.DATA_FILE), new byte[64]);
    file = own.resolve("m.onnx");
  }

  /** With external data, functions, subgraphs, quantised weights and a decoder's caches. */
  static Target ofNetworks(Path folder) throws IOException {
    List<byte[]> samples = new ArrayList<>(OnnxSeeds.all());
    samples.addAll(Inputs.matching("fuzz", "{functions,loop}.onnx"));
    samples.addAll(
        Inputs.matching(
            "onnx-cases",
            "{4-bit-blocks,attention-cache,bags,gemm,model-masked-dynamic,packed-weights,rotary,scan,sequence}.onnx"));
    return new OnnxTarget(folder, samples);
  }

  /** With the operators of {@code ai.onnx.ml}. */
  static Target ofClassicalModels(Path folder) throws IOException {
    List<byte[]> samples = new ArrayList<>(Inputs.matching("classical", "*/model.onnx"));
    samples.addAll(Inputs.matching("fuzz", "{tree-ensemble,vectorizer}.onnx"));
    return new OnnxTarget(folder, samples);
  }

  @Override
  protected byte[] edited(int sample, byte[] bytes, SplittableRandom random) throws IOException {
    return MessageEdit.of(ModelProto.parser(), bytes, random);
  }

  @Override
  protected boolean reads(int sample, byte[] bytes) throws IOException {
    receive(bytes);
    Optional<OnnxModel> model = Checks.parsed(file.toString(), loading(bytes));
    if (model.isEmpty()) {
      return false;
    }
    try {
      model.get().disclosures().values().forEach(Checks::requireWellFormed);
    } catch (IllegalArgumentException e) {
      Checks.require(e.getMessage().contains("cannot be made secret"), "only a setting is refused");
    }
    Checks.refusable(() -> Lora.products(model.get()));
    Checks.refusable(() -> PrivateGeneration.checkModel(model.get()));
    List<byte[]> exported = new ArrayList<>();
    if (!Checks.refusable(
        () -> exported.add(OnnxExport.toBytes(model.get(), Shape.of())), "have no ONNX form")) {
      return true;
    }
    OnnxModel again = loading(exported.get(0)).get();
    Checks.require(again.outputs().equals(model.get().outputs()), "an export keeps the outputs");
    Checks.require(
        again.inputs().size() == model.get().inputs().size(), "an export keeps the inputs");
    return true;
  }

  private static void receive(byte[] bytes) {
    try {
      ModelFile.received(bytes).settingInputs();
    } catch (InvalidProtocolBufferException | IllegalArgumentException expected) {
      // The caller makes either the failure of the party that sent it.
    }
  }

  private Supplier<OnnxModel> loading(byte[] bytes) throws IOException {
    Inputs.write(file, bytes);
    return () -> OnnxModel.read(file);
  }
}
