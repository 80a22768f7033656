package io.crypten4j.nn.onnx.internal.ml.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import java.util.Arrays;

/** From a score for each pair of classes, (0, 1), (0, 2) and so on, to one for each class. */
final class PairwiseClasses {
  /** The secret form cannot stop early, and so always makes this many passes. */
  private static final int PASSES = 6;

  /** The squares of small probabilities decide the steps. */
  private static final int SQUARE_BITS = 24;

  private PairwiseClasses() {}

  /** How many pairs each class wins. The first of a pair wins if its score is above 0. */
  static Tensor votes(Tensor scores, int classes) {
    return square(scores.gt(0).to(DType.INT), classes).sum(2);
  }

  /**
   * The second method of Wu, Lin and Weng (JMLR 2004), from the logits of each pair's first class.
   * A row stops changing where LIBSVM's iteration, and so ONNX Runtime's, would end.
   */
  static Tensor probabilities(Tensor logits, int classes) {
    Tensor wins = square(logits.sigmoid(), classes);
    if (classes == 2) {
      return wins.sum(2);
    }
    wins = wins.withFractionalBits(SQUARE_BITS);
    Tensor losses = wins.transpose(1, 2);
    Tensor eye = Tensor.eye(classes);
    Tensor diagonal = losses.square().sum(2);
    Tensor q = diagonal.unsqueeze(2).mul(eye).sub(wins.mul(losses));
    // The step p[i] + (pQp - Qp[i]) / Q[i][i] is taken times Q[i][i], which may be too small to
    // divide by.
    Tensor p = Tensor.full(diagonal.shape(), 1.0 / classes);
    for (int pass = 0; pass < PASSES; pass++) {
      Tensor done = gaps(q, p).abs().max(1).values().lt(0.005 / classes);
      Tensor next = p;
      for (int i = 0; i < classes; i++) {
        Tensor weight = diagonal.narrow(1, i, 1);
        Tensor step = gaps(q, next).narrow(1, i, 1);
        Tensor scaled = next.mul(weight).add(step.mul(eye.select(0, i)));
        Tensor total = weight.add(step);
        next = Tensor.where(total.gt(1e-5), scaled.div(total), next);
      }
      p = Tensor.where(done.unsqueeze(1), p, next);
    }
    return p;
  }

  /** pQp less each element of Qp, which are all equal at the solution. */
  private static Tensor gaps(Tensor q, Tensor p) {
    Tensor qp = q.matmul(p.unsqueeze(2)).squeeze(2);
    return p.mul(qp).sum(1).unsqueeze(1).sub(qp);
  }

  /**
   * For each row a matrix: each pair's value above the diagonal, one less it below, and zeros on
   * it.
   */
  private static Tensor square(Tensor pairs, int classes) {
    int count = pairs.size(1);
    if ((long) classes * (classes - 1) / 2 != count) {
      throw new IllegalArgumentException(
          "it has " + count + " scores for the pairs of " + classes + " classes");
    }
    long[] places = new long[NodeArguments.shape(classes, classes).numel()];
    Arrays.fill(places, 2L * count);
    for (int i = 0, pair = 0; i < classes; i++) {
      for (int j = i + 1; j < classes; j++, pair++) {
        places[i * classes + j] = pair;
        places[j * classes + i] = (long) count + pair;
      }
    }
    Tensor both = CellFeatures.fitted(Tensor.cat(1, pairs, pairs.neg().add(1)), 2 * count + 1);
    return both.take(Tensor.ofLongs(places), 1).reshape(pairs.size(0), classes, classes);
  }
}
