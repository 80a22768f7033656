package io.crypten4j.core.internal.value;

import io.crypten4j.core.ArithmeticSharedTensor;
import io.crypten4j.core.BinarySharedTensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.TensorValue;
import io.crypten4j.core.internal.layout.Addition;
import io.crypten4j.core.internal.layout.Layout;
import io.crypten4j.core.internal.layout.Shapes;
import io.crypten4j.core.internal.math.Fixed;
import io.crypten4j.core.internal.observe.Trace;
import io.crypten4j.core.internal.ops.Arithmetic;
import io.crypten4j.core.internal.ops.Casts;
import io.crypten4j.core.internal.ops.Functions;
import io.crypten4j.core.internal.ops.Logic;
import io.crypten4j.core.internal.ops.Movement;
import io.crypten4j.core.internal.ops.Products;
import io.crypten4j.core.internal.ops.Selection;
import io.crypten4j.core.internal.protocol.Bits;
import io.crypten4j.core.internal.protocol.Shared;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A secret tensor: fixed-point shares with a type, in a session. */
public final class Secret extends Value implements ArithmeticSharedTensor, Context.Holder {
  private static final int MAX_FRACTIONAL_BITS = 48;

  private final Context context;
  private final Fixed fixed;
  private final DType dtype;
  private @Nullable Trace trace;

  public Secret(Context context, Fixed fixed, DType dtype) {
    this.context = context;
    this.fixed = fixed;
    this.dtype = dtype;
  }

  @Override
  public Context context() {
    return context;
  }

  public Fixed fixed() {
    return fixed;
  }

  /** Another result in the same session. */
  public Secret with(Fixed other, DType type) {
    return new Secret(context, other, type);
  }

  @Override
  public DType dtype() {
    return dtype;
  }

  @Override
  public Layout layout() {
    return fixed.layout();
  }

  @Override
  public Secret view(Layout layout) {
    Secret view = with(fixed.view(layout), dtype);
    view.trace = trace;
    return view;
  }

  /** Null unless the session is observed. */
  public @Nullable Trace trace() {
    return trace;
  }

  public void note(Trace trace) {
    this.trace = trace;
  }

  @Override
  public Secret map(Shape shape, DType type, LinearMap map) {
    return with(fixed.map(shape, words -> map.apply(words, Addition.RING)), type);
  }

  @Override
  public long fingerprint() {
    return (fixed.operand().base().id() * 64 + fixed.scale()) * 0xD6E8FEB86659FD93L
        + layout().fingerprint();
  }

  /** The values of a simulation, whose one share is the whole. */
  public Plain simulated() {
    if (!context.isSimulated()) {
      throw new IllegalStateException("only a simulation knows the values of a secret tensor");
    }
    Shared base = fixed.operand().base();
    Bits bits = base.bits();
    long[] words = bits == null ? base.share().words() : new long[base.length()];
    if (bits != null) {
      // Asking for the shares would plan a conversion that the real run does not have.
      Arrays.setAll(words, i -> bits.share().words()[i >>> 6] >>> i & 1);
    }
    return Encoding.decode(layout().read(words), shape(), dtype, fixed.scale());
  }

  @Override
  public Session session() {
    return context.session();
  }

  @Override
  public int fractionalBits() {
    return fixed.scale();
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
    return (Secret) Logic.keep(gt(Plain.integer(0)), this);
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
    return context
        .reveal(
            List.of(this),
            shape(),
            fingerprint(),
            () -> fixed.flat().share(),
            Addition.RING,
            recipient)
        .map(words -> Encoding.decode(words, shape(), dtype, fixed.scale()));
  }

  @Override
  public String toString() {
    return "ArithmeticSharedTensor["
        + dtype
        + ", shape="
        + shape()
        + ", fractionalBits="
        + fixed.scale()
        + "]";
  }
}
