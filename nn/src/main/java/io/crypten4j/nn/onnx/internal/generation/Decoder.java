package io.crypten4j.nn.onnx.internal.generation;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.nn.onnx.internal.graph.Signatures;
import io.crypten4j.nn.onnx.internal.run.Program;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A language model that has read some tokens. Reading more gives another, so a step can be tried
 * again.
 */
public final class Decoder {
  /** A prompt is read in pieces, so that its scores and its one-hot rows fit in memory. */
  private static final int TOKENS_AT_ONCE = 128;

  /**
   * One secret token.
   *
   * @param id an integer, as a vector of one
   * @param hot booleans for the whole vocabulary, if it came as those
   */
  public record Token(Tensor id, @Nullable Tensor hot) {}

  /** The logits of the next token, perhaps {@link Unrounded}, and the decoder that goes on. */
  public record Step(Tensor logits, Decoder next) {}

  /** What all steps share. The second program stops once it has extended the cache. */
  private record Model(
      DecoderSignature signature, Map<String, Tensor> constants, Program whole, Program toCache) {}

  private final Model model;

  /** The tokens so far. Without a cache, they are all that is kept. */
  private final Tensor text;

  private final List<CachedTensor> caches;

  private Decoder(Model model, Tensor text, List<CachedTensor> caches) {
    this.model = model;
    this.text = text;
    this.caches = caches;
  }

  public static Decoder of(
      ModelProto graph, DecoderSignature signature, Map<String, Tensor> constants) {
    List<String> present = signature.caches.stream().map(DecoderSignature.Cache::output).toList();
    List<String> all = Stream.concat(present.stream(), Stream.of(signature.logits)).toList();
    return new Decoder(
        new Model(signature, constants, giving(graph, all), giving(graph, present)),
        Tensor.ofLongs(),
        signature.caches.stream()
            .map(cache -> CachedTensor.of(Tensor.full(cache.empty(), 0)))
            .toList());
  }

  private static Program giving(ModelProto whole, List<String> outputs) {
    ModelProto.Builder part = whole.toBuilder();
    GraphProto.Builder graph = part.getGraphBuilder().clearOutput();
    outputs.forEach(name -> graph.addOutputBuilder().setName(name));
    return Program.of(part.build());
  }

  /** Reads a vector of tokens whose logits nobody wants. */
  public Decoder after(Tensor tokens) {
    if (caches.isEmpty()) {
      return new Decoder(model, Tensor.cat(0, text, tokens), caches);
    }
    int most = model.signature().fixedLength() == 1 ? 1 : TOKENS_AT_ONCE;
    Decoder decoder = this;
    for (int from = 0; from < tokens.numel(); from += most) {
      Tensor piece = tokens.narrow(0, from, Math.min(most, tokens.numel() - from));
      DecodingRun run = new DecodingRun(false, model.signature().embedding, null);
      decoder = decoder.extended(piece, run, decoder.run(model.toCache(), piece, run));
    }
    return decoder;
  }

  /**
   * Reads one token.
   *
   * @param shallow whether to use the forms of few rounds, whose ranges are narrow
   */
  public Step step(Token token, boolean shallow) {
    if (caches.isEmpty()) {
      return wholeText(token);
    }
    DecodingRun run = new DecodingRun(shallow, model.signature().embedding, token.hot());
    List<Tensor> outputs = run(model.whole(), token.id(), run);
    Tensor logits = run.scaled(model.signature().logits, outputs.get(caches.size()));
    return new Step(row(logits, 1, 0), extended(token.id(), run, outputs));
  }

  private List<Tensor> run(Program program, Tensor tokens, DecodingRun run) {
    Map<String, Tensor> scope = inputs(tokens, text.numel(), text.numel() + tokens.numel());
    for (int i = 0; i < caches.size(); i++) {
      run.enter(model.signature().caches.get(i).input(), caches.get(i), scope);
    }
    return program.run(scope, run);
  }

  private Decoder extended(Tensor tokens, DecodingRun run, List<Tensor> outputs) {
    return new Decoder(
        model,
        Tensor.cat(0, text, tokens),
        IntStream.range(0, caches.size())
            .mapToObj(i -> run.leave(model.signature().caches.get(i).output(), outputs.get(i)))
            .toList());
  }

  /** Without a cache, every step reads all tokens, padded if the graph fixes their number. */
  private Step wholeText(Token token) {
    Decoder next = after(token.id());
    int length = next.text.numel();
    Tensor padded = next.text.pad(0, Math.max(0, model.signature().fixedLength() - length));
    DecodingRun run = new DecodingRun(false, model.signature().embedding, null);
    Tensor logits =
        run.scaled(
            model.signature().logits, model.whole().run(inputs(padded, 0, length), run).get(0));
    return new Step(row(logits, padded.numel(), length - 1), next);
  }

  /** One token's logits, from those of all that were read or of the last alone. */
  private Tensor row(Tensor logits, int read, int position) {
    int rows = logits.dim() == 0 || logits.numel() == 0 ? 0 : logits.numel() / logits.size(-1);
    if (rows != read && (rows != 1 || position != read - 1)) {
      throw new IllegalArgumentException(
          "the output '%s' has the shape %s; expected a row of logits for each of %d tokens"
              .formatted(model.signature().logits, logits.shape(), read));
    }
    Tensor table = logits.reshape(rows, logits.size(-1));
    if (table.size(1) > model.signature().vocabulary() || !table.isSecret()) {
      throw new IllegalArgumentException(
          "the output '%s' is not logits of the model's %d tokens"
              .formatted(model.signature().logits, model.signature().vocabulary()));
    }
    return rows == 1 ? table.flatten() : table.narrow(0, position, 1).flatten();
  }

  /** The constants and the inputs but the cache, for tokens that follow some others. */
  private Map<String, Tensor> inputs(Tensor tokens, int before, int real) {
    Map<String, Tensor> scope = new HashMap<>(model.constants());
    Tensor all = Tensor.arange(before + tokens.numel());
    Tensor positions = all.narrow(0, before, tokens.numel());
    put(scope, model.signature().tokens, tokens);
    model
        .signature()
        .counted
        .forEach(
            (input, role) ->
                put(
                    scope,
                    input,
                    switch (role) {
                      case MASK -> all.lt(real);
                      case POSITIONS -> positions;
                      case START -> Tensor.ofLongs(before);
                      case SEGMENTS -> positions.mul(0);
                    }));
    return scope;
  }

  private static void put(Map<String, Tensor> scope, ValueInfoProto input, Tensor vector) {
    Tensor typed = vector.to(Signatures.dtype(input));
    Tensor shaped =
        DecoderSignature.isScalar(input)
            ? typed.reshape()
            : Signatures.sizes(input).size() == 1 ? typed : typed.unsqueeze(0);
    scope.putAll(Signatures.check(List.of(input), Map.of(input.getName(), shaped)));
  }
}
