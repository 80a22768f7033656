package io.crypten4j.nn.onnx.internal.generation;

import io.crypten4j.autograd.SecretRandom;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Session;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Infinities;
import io.crypten4j.core.spi.tensor.ops.Shallow;
import io.crypten4j.core.spi.tensor.ops.Unrounded;
import io.crypten4j.nn.onnx.internal.generation.Decoder.Token;
import java.util.function.UnaryOperator;

/**
 * Chooses a token from its logits, in secret. As in Hugging Face's library, the temperature comes
 * first, then the cut to the likeliest k, and then that to the likeliest share p of what is left.
 *
 * @param temperature 0 for the likeliest token
 * @param topK 0 for no cut
 */
public record TokenChoice(double temperature, int topK, double topP) {
  /** Tokens whose scaled logit is this far below the largest are never drawn. */
  private static final double DEPTH = 32;

  /** Each step of the search for a cut divides its interval by 8. So many end at 2^-16. */
  private static final int SEARCH_STEPS = 7;

  private static final int PARTS = 8;

  /** The logits are a vector, and may be unrounded if the choice is shallow. */
  public Token of(Tensor logits, boolean shallow) {
    Value value = Value.of(logits);
    if (temperature == 0 && shallow && !Infinities.mayBeMasked(value)) {
      Tensor hot = Tensor.of(Shallow.largest(value));
      return new Token(hot.mul(Tensor.arange(hot.numel())).sum().reshape(1), hot);
    }
    Tensor rounded = Unrounded.is(value) ? Tensor.of(Unrounded.round(value)) : logits;
    return new Token((temperature == 0 ? rounded.argmax(0) : drawn(rounded)).reshape(1), null);
  }

  private Tensor drawn(Tensor logits) {
    Session session = logits.shared().session();
    Tensor gaps = logits.sub(logits.max()).clampMin(-DEPTH * temperature).div(temperature);
    // The weights are as large as their sum allows, so that those of unlikely tokens keep digits.
    double lift = StrictMath.log(Math.scalb(0.5, Context.of(session).rangeBits()) / logits.numel());
    Tensor weights = gaps.add(lift).exp();
    if (topK > 0 && topK < logits.numel()) {
      weights = weights.keep(gaps.ge(cut(gaps, reached -> reached.sum(1).ge(topK))));
    }
    if (topP < 1) {
      Tensor all = weights;
      Tensor wanted = all.sum().mul(topP);
      weights = all.keep(gaps.ge(cut(gaps, reached -> all.keep(reached).sum(1).ge(wanted))));
    }
    return SecretRandom.of(session).choice(weights, 1);
  }

  /**
   * The highest cut that leaves enough tokens.
   *
   * @param enough given for each of some cuts the tokens that reach it, says whether they suffice
   */
  private static Tensor cut(Tensor gaps, UnaryOperator<Tensor> enough) {
    Tensor offsets = Tensor.arange(PARTS - 1).add(1).to(DType.REAL).unsqueeze(1);
    double last = DEPTH / StrictMath.pow(PARTS, SEARCH_STEPS);
    Tensor low = Tensor.scalar(last - DEPTH);
    for (int step = SEARCH_STEPS - 1; step >= 0; step--) {
      double width = last * StrictMath.pow(PARTS, step);
      Tensor passed = enough.apply(gaps.ge(low.add(offsets.mul(width))));
      low = low.add(passed.mul(width).sum());
    }
    return low;
  }
}
