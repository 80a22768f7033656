package io.crypten4j.benchmarks;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.Session;
import io.crypten4j.nn.onnx.GenerationOptions;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.PrivateGeneration;
import io.crypten4j.nn.spi.TokenCosts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;

/** What a token costs from a model of GPT-2 small's shape, after a prompt of 512. */
final class TokenBenchmark {
  static final String NAME = "gpt2-token";
  private static final int PROMPT = 512;
  private static final int TOKENS = 6;
  private static final double NEAR_TIE = 5e-3;

  /**
   * The costs at the client.
   *
   * @param first of all up to the first token: opening the weights, and reading the prompt
   * @param token of the last token, from the reveal of the one before to its own
   * @param maxError the most by which a chosen token's logit is below the largest, in the plain
   *     model
   */
  record Result(Cost first, Cost token, double maxError) {}

  private TokenBenchmark() {}

  /** The first party is the client, and the second owns the model. */
  static Optional<Result> measure(Session mpc) {
    long[] prompt = new Random(2).longs(PROMPT, 0, Gpt2Graph.VOCABULARY).toArray();
    List<Cost> costs = new ArrayList<>();
    return generate(mpc, prompt, costs)
        .map(tokens -> new Result(costs.get(0), costs.get(TOKENS - 1), maxError(prompt, tokens)));
  }

  /** The secret model is garbage once this returns, which leaves the heap to the plain one. */
  private static Optional<long[]> generate(Session mpc, long[] prompt, List<Cost> costs) {
    OnnxModel model = OnnxModel.secretFrom(mpc.party(1), TokenBenchmark::model);
    TokenCosts listener = new TokenCosts(mpc);
    Optional<long[]> tokens =
        PrivateGeneration.runAndReveal(
            model, mpc.party(0), () -> prompt, GenerationOptions.tokens(TOKENS), listener);
    costs.addAll(listener.ofEach());
    return tokens;
  }

  private static double maxError(long[] prompt, long[] tokens) {
    OnnxModel plain = model();
    Tensor text = Tensor.cat(0, Tensor.ofLongs(prompt), Tensor.ofLongs(tokens)).unsqueeze(0);
    Tensor positions = Tensor.arange(text.numel()).unsqueeze(0);
    Map<String, Tensor> inputs = new HashMap<>();
    plain.inputs().forEach(input -> inputs.put(input.name(), Gpt2Graph.EMPTY_CACHE));
    inputs.putAll(
        Map.of("input_ids", text, "position_ids", positions, "attention_mask", positions.ge(0)));
    Tensor logits =
        Objects.requireNonNull(Tensor.noGrad(() -> plain.run(inputs)).get("logits"))
            .squeeze(0)
            .narrow(0, PROMPT - 1, TOKENS);
    Tensor chosen = logits.gather(1, Tensor.ofLongs(tokens).unsqueeze(1));
    double error = logits.sub(chosen).max().plain().item();
    if (error > NEAR_TIE) {
      throw new IllegalStateException(
          NAME + " is wrong: a token's logit is " + error + " below the largest");
    }
    return error;
  }

  private static OnnxModel model() {
    try {
      Path file = Files.createTempFile("gpt2-", ".onnx");
      try {
        Gpt2Graph.write(file);
        return OnnxModel.read(file);
      } finally {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write the model: " + e.getMessage(), e);
    }
  }
}
