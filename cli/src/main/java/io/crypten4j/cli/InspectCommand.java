package io.crypten4j.cli;

import io.crypten4j.cli.spi.ExitStatus;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.inspector.Inspector;
import io.crypten4j.inspector.InspectorOptions;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.PrivateInference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code crypten inspect}: simulates {@code crypten infer} under the inspector. */
@Command(
    name = "inspect",
    sortOptions = false,
    description =
        "Simulate an ONNX model in the clear, and debug its cost and precision in a browser.")
final class InspectCommand implements Callable<Integer> {
  @Option(names = "--model", paramLabel = "FILE", required = true, description = "The ONNX model.")
  @Nullable Path model;

  @Option(
      names = "--input",
      paramLabel = "NAME=FILE",
      arity = "1..*",
      description = "A .npy file for each input of the graph.")
  List<String> inputs = new ArrayList<>();

  @Mixin InferenceFlags flags = new InferenceFlags();

  @Mixin ReportFlags report = new ReportFlags();

  @Override
  public Integer call() {
    Path file = Objects.requireNonNull(model);
    String title = InferenceFlags.title(file);
    InspectorOptions options = report.options().withTitle(title);
    if (report.file != null) {
      report.check(
          Stream.concat(Stream.of(file), InferenceFiles.paths(inputs).values().stream()).toList());
    }
    List<String> parties = flags.parties(2);
    Settings settings = flags.applyTo(Settings.defaults().withProtocol(Protocol.SIMULATE));
    OnnxModel loaded = OnnxModel.read(file);
    Map<String, PlainTensor> values = InferenceFiles.read(inputs, loaded);
    PrivateInference.checkInputs(loaded, values);
    Consumer<Session> program =
        mpc ->
            PrivateInference.runAndReveal(
                flags.share(mpc.party(InferenceFlags.OWNER), () -> loaded),
                mpc.party(InferenceFlags.CLIENT),
                () -> values);
    if (report.file == null) {
      Inspector.debug(parties, settings, program, options);
    } else {
      Session.local(parties, settings, mpc -> report.around(mpc, title, () -> program.accept(mpc)));
    }
    return ExitStatus.OK;
  }
}
