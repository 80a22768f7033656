package io.crypten4j.core.internal.value;

import io.crypten4j.core.ArithmeticSharedTensor;
import io.crypten4j.core.BinarySharedTensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.TensorValue;
import io.crypten4j.core.internal.alarm.Suspicion;
import io.crypten4j.core.internal.layout.Addition;
import io.crypten4j.core.internal.layout.Layout;
import io.crypten4j.core.internal.layout.Shapes;
import io.crypten4j.core.internal.math.Digits;
import io.crypten4j.core.internal.math.Fixed;
import io.crypten4j.core.internal.math.Limbs;
import io.crypten4j.core.internal.observe.Trace;
import io.crypten4j.core.internal.ops.Arithmetic;
import io.crypten4j.core.internal.ops.Casts;
import io.crypten4j.core.internal.ops.Choices;
import io.crypten4j.core.internal.ops.Functions;
import io.crypten4j.core.internal.ops.Logic;
import io.crypten4j.core.internal.ops.Movement;
import io.crypten4j.core.internal.ops.Products;
import io.crypten4j.core.internal.ops.Selection;
import io.crypten4j.core.internal.protocol.Bits;
import io.crypten4j.core.internal.protocol.Shared;
import io.crypten4j.core.internal.simulation.Twin;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A secret tensor: fixed-point shares with a type, in a session. */
public final class Secret extends Value implements ArithmeticSharedTensor, Context.Holder {
  private static final int MAX_FRACTIONAL_BITS = 48;

  private final Context context;
  private final Limbs limbs;
  private final DType dtype;
  private Suspicion suspicion = Suspicion.NONE;
  private @Nullable Infinity infinity;
  private boolean noise;
  private @Nullable Trace trace;
  private @Nullable Twin twin;

  public Secret(Context context, Limbs limbs, DType dtype) {
    this.context = context;
    this.limbs = limbs;
    this.dtype = dtype;
  }

  public Secret(Context context, Fixed fixed, DType dtype) {
    this(context, Limbs.of(fixed), dtype);
  }

  @Override
  public Context context() {
    return context;
  }

  public Limbs limbs() {
    return limbs;
  }

  /** The numbers in one word each. It may plan a carry, so call it inside an operation. */
  public Fixed fixed() {
    return limbs.rounded();
  }

  /** Another result in the same session. */
  public Secret with(Fixed other, DType type) {
    return new Secret(context, other, type);
  }

  /** The same tensor, with the same past, in other limbs of the same layout. */
  public Secret withLimbs(Limbs other) {
    Secret same = new Secret(context, other, dtype);
    same.suspicion = suspicion;
    same.infinity = infinity;
    same.noise = noise;
    same.trace = trace;
    same.twin = twin;
    return same;
  }

  /** Null if every element is certainly finite. */
  public @Nullable Infinity infinity() {
    return infinity;
  }

  public Secret withInfinity(@Nullable Infinity other) {
    Secret same = withLimbs(limbs);
    same.infinity = other;
    return same;
  }

  /**
   * Whether it is random reals or a multiple of them, so that a sum with it must have no finer
   * digits.
   */
  public boolean isNoise() {
    return noise;
  }

  public Secret asNoise(boolean is) {
    Secret same = withLimbs(limbs);
    same.noise = is && dtype == DType.REAL;
    return same;
  }

  public Suspicion suspicion() {
    return suspicion;
  }

  /** For the operation that makes this tensor. */
  public Secret suspect(Suspicion alarms) {
    suspicion = alarms;
    return this;
  }

  @Override
  public DType dtype() {
    return dtype;
  }

  @Override
  public Layout layout() {
    return limbs.high().layout();
  }

  @Override
  public Secret view(Layout layout) {
    return withLimbs(limbs.view(layout)).suspect(suspicion.moved());
  }

  /** Null unless the session is observed. */
  public @Nullable Trace trace() {
    return trace;
  }

  public void note(Trace trace) {
    this.trace = trace;
  }

  /** Null outside a simulation, and where double precision has no past to go on from. */
  public @Nullable Twin twin() {
    return twin;
  }

  public void note(Twin twin) {
    this.twin = twin;
  }

  @Override
  public Secret map(Shape shape, DType type, boolean adds, LinearMap map) {
    UnaryOperator<Fixed> each = limb -> limb.map(shape, words -> map.apply(words, Addition.RING));
    return new Secret(
        context, adds ? limbs.mapped(each, shape().numel()) : limbs.moved(each), type);
  }

  @Override
  public long fingerprint() {
    return (limbs.high().operand().base().id() * 64 + fractionalBits()) * 0xD6E8FEB86659FD93L
        + layout().fingerprint()
        + limbs.digits().name().hashCode();
  }

  Form form() {
    int lowScale = limbs.digits().isActive() ? limbs.low().scale() : 0;
    double size =
        infinity == null ? 0 : Double.isNaN(infinity.size()) ? Float.MAX_VALUE : infinity.size();
    return new Form(
        shape(), dtype, fractionalBits(), lowScale, limbs.digits() == Digits.SMALL, size);
  }

  /** The values of a simulation, whose one share is the whole. */
  public Plain simulated() {
    if (!context.isSimulated()) {
      throw new IllegalStateException("only a simulation knows the values of a secret tensor");
    }
    Form form = form();
    long[] words = simulated(limbs.high());
    return form.decode(
        form.lowScale() == 0
            ? words
            : LongBuffer.allocate(2 * words.length).put(words).put(simulated(limbs.low())).array());
  }

  private static long[] simulated(Fixed limb) {
    Shared base = limb.operand().base();
    Bits bits = base.bits();
    long[] known = limb.known();
    long[] words =
        known != null ? known : bits == null ? base.share().words() : new long[base.length()];
    if (bits != null) {
      // Asking for the shares would plan a conversion that the real run does not have.
      Arrays.setAll(words, i -> bits.share().words()[i >>> 6] >>> i & 1);
    }
    return limb.layout().read(words);
  }

  @Override
  public Session session() {
    return context.session();
  }

  @Override
  public int fractionalBits() {
    return limbs.high().scale();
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
    return (Secret) Choices.keep(gt(Plain.integer(0)), this);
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
    Verdict.require(context, List.of(outgoing.secret()));
    return context
        .reveal(List.of(this), shape(), fingerprint(), outgoing::share, Addition.RING, recipient)
        .map(outgoing.form()::decode);
  }

  @Override
  public String toString() {
    return "ArithmeticSharedTensor["
        + dtype
        + ", shape="
        + shape()
        + ", fractionalBits="
        + fractionalBits()
        + "]";
  }
}
