package io.crypten4j.autograd;

import io.crypten4j.core.DType;
import io.crypten4j.core.internal.ops.Arithmetic;
import io.crypten4j.core.internal.ops.Casts;

/**
 * Elementwise arithmetic of a {@link Tensor}. Operands broadcast. A {@code long} keeps integers
 * exact, and multiplying by one needs no communication.
 */
public sealed interface ArithmeticOps permits Tensor {
  private Tensor self() {
    return (Tensor) this;
  }

  /** The sum. */
  default Tensor add(Tensor other) {
    return Graph.record(Arithmetic.add(self().data, other.data), self(), g -> g, other, g -> g);
  }

  /** The sum with a public real. */
  default Tensor add(double other) {
    return add(Tensor.scalar(other));
  }

  /** The sum with a public integer. */
  default Tensor add(long other) {
    return add(Tensor.integer(other));
  }

  /** The difference. */
  default Tensor sub(Tensor other) {
    return Graph.record(
        Arithmetic.sub(self().data, other.data), self(), g -> g, other, Tensor::neg);
  }

  /** This less a public real. */
  default Tensor sub(double other) {
    return sub(Tensor.scalar(other));
  }

  /** This less a public integer. */
  default Tensor sub(long other) {
    return sub(Tensor.integer(other));
  }

  /** The negative. */
  default Tensor neg() {
    return mul(-1);
  }

  /** The product, rounded once. */
  default Tensor mul(Tensor other) {
    Tensor a = self().detach();
    Tensor b = other.detach();
    return Graph.record(
        Arithmetic.mul(a.data, b.data), self(), g -> g.mul(b), other, g -> g.mul(a));
  }

  /** The product with a public real, which keeps all its digits however small it is. */
  default Tensor mul(double other) {
    return mul(Tensor.scalar(other));
  }

  /** The exact product with a public integer. */
  default Tensor mul(long other) {
    return mul(Tensor.integer(other));
  }

  /**
   * The quotient, as reals. A secret divisor of zero gives zero, and a public one is refused for a
   * secret.
   */
  default Tensor div(Tensor other) {
    Tensor divisor = other.detach();
    Tensor quotient = Tensor.of(Arithmetic.div(self().data, other.data));
    return Graph.record(
        quotient.data, self(), g -> g.div(divisor), other, g -> g.mul(quotient).div(divisor).neg());
  }

  /** This over a public number. */
  default Tensor div(double other) {
    return div(Tensor.scalar(other));
  }

  /** The square. */
  default Tensor square() {
    Tensor x = self().detach();
    return Graph.record(Arithmetic.mul(x.data, x.data), self(), g -> g.mul(x).mul(2));
  }

  /** The largest whole number that is at most this, exactly. Its gradient is zero. */
  default Tensor floor() {
    return Graph.record(Casts.floor(self().data), self(), g -> Tensor.full(g.shape(), 0));
  }

  /** The smallest whole number that is at least this, exactly. */
  default Tensor ceil() {
    return neg().floor().neg();
  }

  /** The whole number towards zero, exactly. */
  default Tensor trunc() {
    return ceil().where(self().lt(0), floor());
  }

  /** The nearest whole number, and the even one at a tie, exactly. */
  default Tensor round() {
    Tensor x = self();
    if (x.dtype() != DType.REAL) {
      return x;
    }
    Tensor up = x.add(0.5).floor();
    // Halving a whole number is exact, so its floor tells odd from even.
    Tensor odd = up.mul(0.5).floor().mul(2).ne(up);
    return up.sub(up.sub(x).eq(0.5).logicalAnd(odd));
  }
}
