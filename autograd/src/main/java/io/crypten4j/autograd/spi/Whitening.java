package io.crypten4j.autograd.spi;

import io.crypten4j.autograd.Tensor;
import java.util.ArrayList;
import java.util.List;

/**
 * For symmetric matrices G, a basis T in which {@code T' G T} is half the identity, so that the
 * inverse of G is {@code 2 T T'}. It takes Newton and Schulz's steps, each scaled so that the worst
 * ratio of eigenvalues shrinks fastest. Their number depends on no secret.
 *
 * @param isRegular for each matrix, whether it was positive definite enough. If not, its basis is
 *     noise
 */
public record Whitening(WideReals basis, Tensor isRegular) {
  /** The spread of the eigenvalues that the steps aim for. */
  private static final double AIM = 0x1p-16;

  private static final double TOLERANCE = 0x1p-13;

  /** Keeps a step from mapping a large eigenvalue so near to zero that it loses its digits. */
  private static final double LEAST_RATIO = 1e-3;

  /** The first step bears eigenvalues of up to this. */
  private static final double LARGEST = 2;

  private static final int POWERS_OF_FOUR = 10;

  /**
   * Whitens a matrix, or a batch.
   *
   * @param bound for each matrix, a number below 2^21 that no eigenvalue exceeds
   * @param bits all eigenvalues of at least {@code 2^-bits * max(1, 2 * bound)} pass; from 12 to 32
   */
  public static Whitening of(WideReals matrix, WideReals bound, int bits) {
    int size = matrix.words().size(-1);
    Tensor reached =
        bound.map(b -> b.unsqueeze(-1).unsqueeze(-1)).reaches(LARGEST, 2, POWERS_OF_FOUR);
    WideReals gram = matrix.mul(WideReals.shrunk(reached, 2));
    WideReals basis = WideReals.diagonal(size, 1).mul(WideReals.shrunk(reached, 1));
    for (double shift : shifts(bits)) {
      WideReals step = gram.subtractedFrom(WideReals.diagonal(size, shift));
      gram = step.t().matmul(gram).matmul(step);
      basis = basis.matmul(step);
    }
    return new Whitening(
        basis, gram.sub(WideReals.diagonal(size, 0.5)).isWithin(TOLERANCE).all(-1, -2));
  }

  /** The constants c of the steps, which map an eigenvalue x to {@code x (c - x)^2}. */
  private static double[] shifts(int bits) {
    List<Double> overLargest = new ArrayList<>();
    for (double ratio = Math.scalb(1 / 2.6, -bits); 1 - ratio > AIM; ) {
      double guarded = Math.max(ratio, LEAST_RATIO);
      double c = 1 + guarded + Math.sqrt(guarded);
      overLargest.add(c);
      ratio *= (c - ratio) * (c - ratio) / (4 * c * c * c / 27);
    }
    // A step's largest result is 4c^3/27, so the scales follow backwards from the last one's.
    double[] shifts = new double[overLargest.size()];
    double largest = 0.5;
    for (int i = shifts.length - 1; i >= 0; i--) {
      shifts[i] = StrictMath.cbrt(27 * largest / 4);
      largest = shifts[i] / overLargest.get(i);
    }
    return shifts;
  }
}
