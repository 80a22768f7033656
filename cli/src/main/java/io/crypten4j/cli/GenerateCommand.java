package io.crypten4j.cli;

import io.crypten4j.core.Cost;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.Npy;
import io.crypten4j.nn.onnx.GenerationOptions;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.PrivateGeneration;
import io.crypten4j.nn.spi.TokenCosts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * {@code crypten generate}: one party has a language model, and another a prompt and, alone, what
 * follows.
 */
@Command(
    name = "generate",
    sortOptions = false,
    description =
        "Continue one party's prompt with another's language model. Only the former sees the text.")
final class GenerateCommand implements Callable<Integer>, ModelJob.Task {
  private static final String OUTPUT = "tokens";

  @Option(names = "--prompt", paramLabel = "FILE", description = "A .npy file of token ids.")
  @Nullable Path prompt;

  @Option(names = "--tokens", paramLabel = "N", description = "How many to generate (default: 32).")
  int tokens = 32;

  @Option(
      names = "--temperature",
      paramLabel = "T",
      description = "Draw each token (default: 0, which takes the likeliest).")
  double temperature;

  @Option(
      names = "--top-k",
      paramLabel = "K",
      description = "Draw only from the K likeliest tokens.")
  int topK;

  @Option(
      names = "--top-p",
      paramLabel = "P",
      description = "Draw only from the fewest tokens that have probability P together.")
  double topP = 1;

  @Option(
      names = "--stop",
      paramLabel = "ID",
      arity = "1..*",
      description = "End the client's text after one of these tokens.")
  List<Long> stopTokens = new ArrayList<>();

  @Option(
      names = "--reveal-length",
      description = "Also end the work there, which shows all parties how long the text is.")
  boolean revealLength;

  @Mixin ModelJob job = new ModelJob();

  @Override
  public Integer call() {
    options();
    if (!job.member.isMember()) {
      ModelJob.required(this, prompt, "--prompt FILE");
    }
    return job.run(this);
  }

  private GenerationOptions options() {
    GenerationOptions options =
        GenerationOptions.tokens(tokens)
            .withTemperature(temperature)
            .withTopK(topK)
            .withTopP(topP)
            .withStopTokens(stopTokens.stream().mapToLong(Long::longValue).toArray());
    return revealLength ? options.withRevealedLength() : options;
  }

  @Override
  public List<String> arguments() {
    return List.of(
        "generate",
        "--tokens=" + tokens,
        "--temperature=" + temperature,
        "--top-k=" + topK,
        "--top-p=" + topP,
        "--reveal-length=" + revealLength);
  }

  @Override
  public List<String> clientArguments() {
    return Stream.concat(
            Stream.of("--prompt=" + prompt), stopTokens.stream().map(id -> "--stop=" + id))
        .toList();
  }

  @Override
  public String clientFlags() {
    return "--prompt and --out";
  }

  @Override
  public Map<String, Path> inputs() {
    return prompt == null ? Map.of() : Map.of("prompt", prompt);
  }

  @Override
  public List<String> outputs(OnnxModel model) {
    return List.of(OUTPUT);
  }

  @Override
  public OnnxModel checked(OnnxModel model) {
    return PrivateGeneration.checkModel(model);
  }

  @Override
  public Optional<Map<String, PlainTensor>> run(
      OnnxModel model, Party client, ModelJob.Reading reading) {
    TokenCosts tokenCosts = new TokenCosts(client.session());
    Optional<long[]> text =
        PrivateGeneration.runAndReveal(
            model, client, () -> reading.of(this::readPrompt), options(), tokenCosts);
    List<Cost> readings = tokenCosts.ofEach();
    if (readings.size() > 1) {
      Cost last = readings.get(readings.size() - 1);
      System.out.printf(
          Locale.ROOT,
          "%d tokens; the last took %d rounds, %.1f MB between the parties and %.1f s%n",
          readings.size(),
          last.rounds(),
          (double) last.bytes() / 1e6,
          (double) last.elapsed().toMillis() / 1000);
    }
    return text.map(ids -> Map.of(OUTPUT, PlainTensor.ofLongs(ids)));
  }

  /** Tokenizers give a vector, or a batch of one. */
  private long[] readPrompt() {
    PlainTensor ids = Npy.read(ModelJob.required(this, prompt, "--prompt FILE"));
    Shape shape = ids.shape();
    if (shape.numel() > 0
        && (ids.dtype() != DType.INT || (shape.rank() > 1 && shape.size(-1) != shape.numel()))) {
      throw new IllegalArgumentException(
          prompt + " holds " + ids.dtype() + " " + shape + "; expected one row of integers");
    }
    return ids.toLongs();
  }
}
