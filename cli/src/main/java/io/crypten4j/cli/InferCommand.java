package io.crypten4j.cli;

import io.crypten4j.cli.spi.ExitStatus;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.PrivateInference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code crypten infer}: one party has the model, and another the input and, alone, the output. */
@Command(
    name = "infer",
    sortOptions = false,
    description = "Run one party's ONNX model on another's input. Only the latter sees the output.")
final class InferCommand implements Callable<Integer>, ModelJob.Task {

  @Option(
      names = "--input",
      paramLabel = "NAME=FILE",
      arity = "1..*",
      description = "A .npy file for each input of the graph.")
  List<String> inputs = new ArrayList<>();

  @Option(
      names = "--list-disclosures",
      description = "Only list the model's constants that the other parties would learn.")
  boolean listDisclosures;

  @Mixin ModelJob job = new ModelJob();

  @Override
  public Integer call() {
    if (listDisclosures) {
      job.audit.skip();
      OnnxModel.read(job.modelFile(this))
          .disclosures()
          .forEach((name, values) -> System.out.println(describe(name, values)));
      return ExitStatus.OK;
    }
    return job.run(this);
  }

  @Override
  public List<String> arguments() {
    return List.of("infer");
  }

  @Override
  public List<String> clientArguments() {
    return inputs.stream().map(input -> "--input=" + input).toList();
  }

  @Override
  public String clientFlags() {
    return "--input and --out";
  }

  @Override
  public Map<String, Path> inputs() {
    return InferenceFiles.named(inputs);
  }

  @Override
  public List<String> outputs(OnnxModel model) {
    return model.outputs();
  }

  @Override
  public OnnxModel checked(OnnxModel model) {
    return model;
  }

  @Override
  public Optional<Map<String, PlainTensor>> run(
      OnnxModel model, Party client, ModelJob.Reading reading) {
    return PrivateInference.runAndReveal(
        model, client, () -> reading.of(() -> InferenceFiles.read(inputs, model)));
  }

  private static String describe(String name, PlainTensor values) {
    String shown =
        values.shape().numel() > 8
            ? ""
            : " = "
                + (values.dtype() == DType.REAL
                    ? Arrays.toString(values.toDoubles())
                    : Arrays.toString(values.toLongs()));
    return name.replaceAll("\\p{Cntrl}", "?")
        + ": "
        + values.dtype()
        + " "
        + values.shape()
        + shown;
  }
}
