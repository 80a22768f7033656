package io.crypten4j.nn.onnx.internal.ml.lowering;

import io.crypten4j.nn.onnx.internal.ml.ops.PostTransform;
import io.crypten4j.nn.onnx.internal.ml.write.MlAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/**
 * What ONNX Runtime makes of the sums of trees for two classes, as linear functions of them: a
 * margin that is positive for the second class, and two scores to transform.
 */
final class BinaryScores {
  /** Half the step from 0.5 to the next float. */
  private static final double HALF_STEP = 0x1p-25;

  /** More than rounding moves an exact tie, and less than any vote. */
  private static final double TIE = 5e-7;

  /** {@code first * s0 + second * s1 + constant}, for the classes' sums. */
  private record Sum(double first, double second, double constant) {
    static final Sum ZERO = new Sum(0, 0, 0);

    Sum plus(double term) {
      return new Sum(first, second, constant + term);
    }

    Sum negated() {
      return new Sum(-first, -second, -constant);
    }
  }

  private final List<Sum> sums = new ArrayList<>();
  private final PostTransform transform;
  private final boolean usesLabels;

  BinaryScores(MlAttributes node, double[] base) {
    long[] ids = node.integers("class_ids");
    double[] weights = node.reals("class_weights");
    boolean hasFirst = LongStream.of(ids).anyMatch(id -> id == 0);
    boolean hasSecond = LongStream.of(ids).anyMatch(id -> id == 1);
    PostTransform given = node.choice("post_transform", PostTransform.NONE);
    // A random forest's leaves are shares of a vote. ONNX Runtime 1.26 alone forgets that, and
    // gives
    // negative probabilities.
    boolean areShares =
        given != PostTransform.LOGISTIC && DoubleStream.of(weights).allMatch(weight -> weight >= 0);
    usesLabels = hasFirst != hasSecond;
    Sum first = new Sum(1, 0, base.length > 0 ? base[0] : 0);
    Sum second = hasSecond ? new Sum(0, 1, 0) : Sum.ZERO;
    if (hasSecond && base.length == 2) {
      second = new Sum(1, 0, base[1]);
      first = second.negated();
    }
    sums.add((hasSecond ? second : first).plus(usesLabels && areShares ? -half(weights) : 0));
    if (hasSecond || base.length == 2) {
      transform = given;
      sums.addAll(List.of(hasFirst ? first : Sum.ZERO, second));
    } else if (given == PostTransform.PROBIT) {
      transform = given;
      sums.addAll(List.of(first, first.negated().plus(1)));
    } else {
      transform = Predictors.binaryTransform(node);
      sums.addAll(List.of(first.negated().plus(areShares ? 1 : 0), first));
    }
  }

  /**
   * What a share must exceed. When exactly half of a forest's trees vote for a class, the rounding
   * of their sum in floats decides.
   */
  private static double half(double[] weights) {
    double vote = DoubleStream.of(weights).max().orElse(0);
    double votes = Math.rint(0.5 / vote);
    if (votes > weights.length || Math.abs(votes * vote - 0.5) > TIE / 2) {
      return 0.5 + HALF_STEP;
    }
    float sum = 0;
    for (int i = 0; i < votes; i++) {
      sum += (float) vote;
    }
    return sum > 0.5f ? 0.5 - TIE : 0.5 + TIE;
  }

  /** A leaf's part in each function. */
  double[] parts(double[] weights) {
    double first = Double.isNaN(weights[0]) ? 0 : weights[0];
    double second = Double.isNaN(weights[1]) ? 0 : weights[1];
    return sums.stream().mapToDouble(sum -> sum.first() * first + sum.second() * second).toArray();
  }

  double[] constants() {
    return sums.stream().mapToDouble(Sum::constant).toArray();
  }

  PostTransform transform() {
    return transform;
  }

  /** With weights for both classes, ONNX Runtime gives 0 or 1 in place of integer labels. */
  boolean usesLabels() {
    return usesLabels;
  }
}
