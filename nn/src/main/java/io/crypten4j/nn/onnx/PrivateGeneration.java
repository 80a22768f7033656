package io.crypten4j.nn.onnx;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.DType;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.core.spi.tensor.ops.Shallow;
import io.crypten4j.nn.onnx.internal.generation.Decoder;
import io.crypten4j.nn.onnx.internal.generation.DecoderSignature;
import io.crypten4j.nn.onnx.internal.generation.TokenChoice;
import io.crypten4j.nn.onnx.internal.generation.TokenRelay;
import io.crypten4j.nn.spi.TokenCosts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Continues one party's prompt with a language model, and reveals the new tokens to that party
 * alone. The prompt, the cache and the tokens stay secret. The others learn the prompt's length.
 */
public final class PrivateGeneration {
  private static final int MAX_PROMPT = 1 << 16;

  private final Party client;
  private final TokenChoice choice;
  private Decoder decoder;
  private Decoder.Token last;
  private boolean shallow;

  private PrivateGeneration(Party client, TokenChoice choice, Decoder fresh, Tensor prompt) {
    int before = prompt.numel() - 1;
    this.client = client;
    this.choice = choice;
    this.decoder = fresh.after(prompt.narrow(0, 0, before));
    this.last = new Decoder.Token(prompt.narrow(0, before, 1), null);
    this.shallow = Shallow.suit(client.session());
  }

  /**
   * Returns the model if it can generate. An owner calls this in the supplier of {@link
   * OnnxModel#secretFrom}, so that a model that cannot is never sent.
   *
   * @throws IllegalArgumentException saying what the graph lacks
   */
  public static OnnxModel checkModel(OnnxModel model) {
    signature(model);
    return model;
  }

  private static DecoderSignature signature(OnnxModel model) {
    return new DecoderSignature(PrivateInference.checkModel(model).file());
  }

  /**
   * Every party calls this with its side of the model, and with the same options. The supplier runs
   * at the client only, and gives the prompt's token ids.
   *
   * @return the new tokens at the client, up to and with a stop token, and nothing elsewhere
   */
  public static Optional<long[]> runAndReveal(
      OnnxModel model, Party client, Supplier<long[]> prompt, GenerationOptions options) {
    return runAndReveal(model, client, prompt, options, token -> {});
  }

  /**
   * The same, and hands each token to a listener at the client as soon as it is there.
   *
   * <p>The listener is called in order on a thread of its own, and must not use the session. No
   * step waits for it, so it cannot show the other parties where the text ended. This returns once
   * it has had every token, or then throws what it threw.
   */
  public static Optional<long[]> runAndReveal(
      OnnxModel model,
      Party client,
      Supplier<long[]> prompt,
      GenerationOptions options,
      LongConsumer listener) {
    requireAgreed(client.session(), options);
    TokenChoice choice = options.choice();
    DecoderSignature signature = signature(model);
    Tensor tokens = Tensor.secret(client, () -> checked(prompt.get(), signature, options));
    // A client that cheats has made no check.
    if (tokens.dim() != 1 || tokens.dtype() != DType.INT) {
      throw new PeerException(client.name(), client.name() + " gave a prompt that is not tokens");
    }
    requireRoom(tokens.numel(), signature, options);
    try (TokenRelay relay = new TokenRelay(listener)) {
      return Tensor.noGrad(
          () -> {
            Decoder fresh = Decoder.of(model.file().architecture(), signature, model.values());
            return new PrivateGeneration(client, choice, fresh, tokens)
                .run(options, listener instanceof TokenCosts ? listener : relay);
          });
    }
  }

  private static void requireAgreed(Session session, GenerationOptions options) {
    List<String> all =
        Purpose.of(
            "the options, which all parties must give alike",
            () -> AllToAll.revealText(session, options.toString()));
    for (Party party : session.parties()) {
      if (!all.get(party.rank()).equals(options.toString())) {
        throw new IllegalArgumentException(
            "all parties must generate alike, but %s asks for %s, and %s for %s"
                .formatted(session.self().name(), options, party.name(), all.get(party.rank())));
      }
    }
    Context.of(session).audit().agreed(Map.of("generation", options.toString()));
  }

  private static void requireRoom(int length, DecoderSignature model, GenerationOptions options) {
    if (length < 1 || length > MAX_PROMPT) {
      throw new IllegalArgumentException(
          "the prompt has " + length + " tokens; expected 1 to " + MAX_PROMPT);
    }
    // The last new token is never read.
    if (length + options.tokenCount() - 1 > model.longestText()) {
      throw new IllegalArgumentException(
          "a prompt of %d tokens and %d new ones are too many: the model reads at most %d"
              .formatted(length, options.tokenCount(), model.longestText()));
    }
  }

  private static PlainTensor checked(
      long[] prompt, DecoderSignature model, GenerationOptions options) {
    requireRoom(prompt.length, model, options);
    for (int i = 0; i < prompt.length; i++) {
      if (prompt[i] < 0 || prompt[i] >= model.vocabulary()) {
        throw new IllegalArgumentException(
            "token %d of the prompt is not one of the model's %d".formatted(i, model.vocabulary()));
      }
    }
    return PlainTensor.of(prompt, Shape.of(prompt.length));
  }

  private Optional<long[]> run(GenerationOptions options, LongConsumer listener) {
    LongStream.Builder text = LongStream.builder();
    boolean stopped = false;
    for (int count = 0; count < options.tokenCount(); count++) {
      Optional<PlainTensor> revealed = next();
      if (revealed.isPresent() && !stopped) {
        long token = revealed.get().toLongs()[0];
        text.add(token);
        listener.accept(token);
        stopped = options.stopsAt(token);
      }
      if (options.revealsLength() && revealFromClient(stopped)) {
        break;
      }
    }
    return client.isSelf() ? Optional.of(text.build().toArray()) : Optional.empty();
  }

  private boolean revealFromClient(boolean stopped) {
    return Purpose.of(
                "whether the text has ended",
                () -> client.session().revealFrom(client, () -> new byte[stopped ? 1 : 0]))
            .length
        > 0;
  }

  /**
   * Once a value has passed the narrow ranges, this token and all later ones take the ordinary
   * forms.
   */
  private Optional<PlainTensor> next() {
    Decoder.Step step = decoder.step(last, shallow);
    Decoder.Token token = choice.of(step.logits(), shallow);
    try {
      Optional<PlainTensor> revealed =
          Purpose.of("a generated token", () -> token.id().revealTo(client));
      decoder = step.next();
      last = token;
      return revealed;
    } catch (OverflowException e) {
      if (!shallow) {
        throw e;
      }
      shallow = false;
      return next();
    }
  }
}
