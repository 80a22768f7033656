package io.crypten4j.nn.onnx;

import io.crypten4j.nn.onnx.internal.generation.TokenChoice;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * How {@link PrivateGeneration} chooses tokens. All is public and equal at all parties, but for the
 * stop tokens.
 */
public final class GenerationOptions {
  private static final int MAX_TOKENS = 1 << 16;

  private final int tokens;
  private final TokenChoice choice;
  private final Set<Long> stopTokens;
  private final boolean revealLength;

  private GenerationOptions(
      int tokens, TokenChoice choice, Set<Long> stopTokens, boolean revealLength) {
    this.tokens = tokens;
    this.choice = choice;
    this.stopTokens = stopTokens;
    this.revealLength = revealLength;
  }

  /** So many new tokens, each the likeliest. */
  public static GenerationOptions tokens(int count) {
    require(count >= 1 && count <= MAX_TOKENS, "the number of tokens", count, "1 to " + MAX_TOKENS);
    return new GenerationOptions(count, new TokenChoice(0, 0, 1), Set.of(), false);
  }

  /**
   * Draws each token with randomness that no member knows, from the logits over this. 0 draws
   * nothing.
   */
  public GenerationOptions withTemperature(double temperature) {
    require(
        temperature == 0 || (temperature >= 0.01 && temperature <= 100),
        "the temperature",
        temperature,
        "0, or 0.01 to 100");
    return with(new TokenChoice(temperature, choice.topK(), choice.topP()));
  }

  /** Draws only from the k likeliest tokens, and from any that tie with them. 0 means all. */
  public GenerationOptions withTopK(int k) {
    require(k >= 0, "top-k", k, "0 or more");
    return with(new TokenChoice(choice.temperature(), k, choice.topP()));
  }

  /** Draws only from the fewest likeliest tokens that have this probability together. */
  public GenerationOptions withTopP(double p) {
    require(p >= 0.001 && p <= 1, "top-p", p, "0.001 to 1");
    return with(new TokenChoice(choice.temperature(), choice.topK(), p));
  }

  /**
   * Ends the client's text after the first of these. Only the client's count, and they stay with
   * it.
   */
  public GenerationOptions withStopTokens(long... ids) {
    return new GenerationOptions(
        tokens,
        choice,
        LongStream.of(ids).boxed().collect(Collectors.toUnmodifiableSet()),
        revealLength);
  }

  /** Stops the work at a stop token, which tells every party how long the text is. */
  public GenerationOptions withRevealedLength() {
    return new GenerationOptions(tokens, choice, stopTokens, true);
  }

  private GenerationOptions with(TokenChoice other) {
    return new GenerationOptions(tokens, other, stopTokens, revealLength);
  }

  private static void require(boolean holds, String what, Object value, String expected) {
    if (!holds) {
      throw new IllegalArgumentException(what + " is " + value + "; expected " + expected);
    }
  }

  int tokenCount() {
    return tokens;
  }

  TokenChoice choice() {
    require(
        choice.temperature() > 0 || (choice.topK() == 0 && choice.topP() == 1),
        "the temperature",
        0,
        "more, since top-k and top-p are for drawing tokens");
    return choice;
  }

  boolean stopsAt(long token) {
    return stopTokens.contains(token);
  }

  boolean revealsLength() {
    return revealLength;
  }

  /** What the parties must agree on. */
  @Override
  public String toString() {
    return "%d tokens, temperature %s, top-k %d, top-p %s, length %s"
        .formatted(
            tokens,
            choice.temperature(),
            choice.topK(),
            choice.topP(),
            revealLength ? "revealed" : "hidden");
  }
}
