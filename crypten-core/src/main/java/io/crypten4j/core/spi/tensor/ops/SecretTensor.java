package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.BinarySharedTensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.TensorValue;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Verdict;
import io.crypten4j.core.spi.words.layout.Shapes;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A secret with the operations of the public interface. */
public final class SecretTensor extends Secret {
  private static final int MAX_FRACTIONAL_BITS = 48;

  public SecretTensor(Context context, Limbs limbs, DType dtype) {
    super(context, limbs, dtype);
  }

  @Override
  public Secret withFractionalBits(int bits) {
    if (bits < 0 || bits > MAX_FRACTIONAL_BITS) {
      throw new IllegalArgumentException(
          "fractional bits is " + bits + "; expected 0 to " + MAX_FRACTIONAL_BITS);
    }
    return (Secret) Casts.withFractionalBits(this, bits);
  }

  @Override
  public Secret add(TensorValue other) {
    return (Secret) Arithmetic.add(this, of(other));
  }

  @Override
  public Secret sub(TensorValue other) {
    return (Secret) Arithmetic.sub(this, of(other));
  }

  @Override
  public Secret neg() {
    return mul(Plain.integer(-1));
  }

  @Override
  public Secret mul(TensorValue other) {
    return (Secret) Arithmetic.mul(this, of(other));
  }

  @Override
  public Secret div(TensorValue other) {
    return (Secret) Arithmetic.div(this, of(other));
  }

  @Override
  public Secret matmul(TensorValue other) {
    return (Secret) Products.matmul(this, of(other));
  }

  @Override
  public Secret lt(TensorValue other) {
    return (Secret) Logic.less(this, of(other));
  }

  @Override
  public Secret gt(TensorValue other) {
    return (Secret) Logic.less(of(other), this);
  }

  @Override
  public Secret eq(TensorValue other) {
    return (Secret) Logic.equal(this, of(other));
  }

  @Override
  public Secret relu() {
    return (Secret) Choices.relu(this).values();
  }

  @Override
  public Secret exp() {
    return (Secret) Functions.exp(this);
  }

  @Override
  public Secret log() {
    return (Secret) Functions.log(this);
  }

  @Override
  public Secret reciprocal() {
    return (Secret) Functions.reciprocal(this);
  }

  @Override
  public Secret sum(int... dims) {
    int[] axes = Shapes.dims("sum", shape(), dims);
    return (Secret) Movement.reshape(Movement.sum(this, axes), Shapes.without(shape(), axes));
  }

  @Override
  public Secret max(int dim) {
    int axis = shape().dim(dim);
    return (Secret)
        Movement.reshape(Selection.largest(this, axis).values(), Shapes.without(shape(), axis));
  }

  @Override
  public Secret reshape(Shape shape) {
    return (Secret) Movement.reshape(this, shape);
  }

  @Override
  public BinarySharedTensor toBinary() {
    return Binary.of(this);
  }

  @Override
  public PlainTensor reveal() {
    return disclose(null).orElseThrow();
  }

  @Override
  public Optional<PlainTensor> revealTo(Party party) {
    return disclose(Objects.requireNonNull(party, "party"));
  }

  private Optional<PlainTensor> disclose(@Nullable Party recipient) {
    Outgoing outgoing = Outgoing.of(this);
    Verdict.require(context(), List.of(outgoing.secret()));
    return context()
        .reveal(
            List.of(this),
            dtype(),
            shape(),
            fingerprint(),
            rank -> context().backend().reveal(outgoing.words().flat(), rank),
            recipient)
        .map(outgoing.form()::decode);
  }
}
