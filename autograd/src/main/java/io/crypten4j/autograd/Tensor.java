package io.crypten4j.autograd;

import io.crypten4j.autograd.internal.formula.Quotient;
import io.crypten4j.autograd.internal.gradient.Backward;
import io.crypten4j.autograd.internal.graph.Provenance;
import io.crypten4j.autograd.internal.graph.Tape;
import io.crypten4j.autograd.internal.graph.TapeNode;
import io.crypten4j.autograd.internal.graph.TensorAccess;
import io.crypten4j.autograd.internal.graph.TensorOp;
import io.crypten4j.autograd.internal.ops.Moves;
import io.crypten4j.core.ArithmeticSharedTensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.Placed;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.TensorValue;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Casts;
import io.crypten4j.core.spi.tensor.ops.Movement;
import io.crypten4j.core.spi.words.layout.Shapes;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * An immutable tensor, plain or secret, that can carry gradients. Operations have PyTorch's names
 * and meaning, and are listed by topic in this class's interfaces.
 *
 * <p>Plain tensors need no session. A result is secret if any operand is. A plain operand of a
 * secret one is public, and must be equal at all parties. Nothing leaves the computation except
 * through a method with {@code reveal} in its name.
 */
public final class Tensor
    implements TensorValue,
        ArithmeticOps,
        ComparisonOps,
        MathOps,
        ActivationOps,
        MatrixOps,
        ShapeOps,
        SliceOps,
        IndexOps,
        RearrangeOps,
        ConvolutionOps,
        PoolingOps,
        NormOps,
        ReductionOps,
        OrderOps,
        RowOps,
        StatisticsOps,
        LossOps {
  /**
   * Code that gives a plain tensor at its owner, such as {@code () -> Tensor.randn(4, 3)}. Only the
   * values are shared: no gradient flows back to that tensor.
   */
  @FunctionalInterface
  public interface Source extends Supplier<PlainTensor> {
    /** The plain tensor. */
    Tensor tensor();

    // As a subtype it wins where both overloads of secret fit, as for a lambda that only throws.
    @SuppressWarnings("FunctionalInterfaceMethodChanged")
    @Override
    default PlainTensor get() {
      return tensor().plain();
    }
  }

  static {
    TensorAccess.install(Tensor::new, x -> x.node, x -> x.formula);
  }

  final Value data;
  final @Nullable TapeNode node;

  /** How a secret was computed, if a whole function of it may be better than its parts. */
  final @Nullable Provenance formula;

  Tensor(Value data, @Nullable TapeNode node, @Nullable Provenance formula) {
    this.data = data;
    this.node = node;
    this.formula = formula;
  }

  /**
   * Wraps a plain tensor or a share. Of a {@code Tensor} it takes the values, as {@link #detach}
   * does.
   */
  public static Tensor of(TensorValue value) {
    return new Tensor(Value.of(value), null, null);
  }

  /** A plain vector of reals. */
  public static Tensor of(double... values) {
    return of(PlainTensor.of(values));
  }

  /** Plain reals in row-major order. */
  public static Tensor of(double[] values, Shape shape) {
    return of(PlainTensor.of(values, shape));
  }

  /** A plain matrix of reals. */
  public static Tensor of(double[][] rows) {
    return of(PlainTensor.of(rows));
  }

  /** A plain vector of exact integers. */
  public static Tensor ofLongs(long... values) {
    return of(PlainTensor.ofLongs(values));
  }

  /** One plain real, with no dimensions. */
  public static Tensor scalar(double value) {
    return of(Plain.real(value));
  }

  static Tensor integer(long value) {
    return of(Plain.integer(value));
  }

  /** Plain zeros. */
  public static Tensor zeros(int... sizes) {
    return full(Shape.of(sizes), 0);
  }

  /** Plain ones. */
  public static Tensor ones(int... sizes) {
    return full(Shape.of(sizes), 1);
  }

  /** One plain real, repeated. */
  public static Tensor full(Shape shape, double value) {
    return of(Movement.expand(Plain.real(value), shape));
  }

  /** The plain identity matrix. */
  public static Tensor eye(int size) {
    Shape shape = Shape.of(size, size);
    return of(Plain.reals(shape, shape.numel(), i -> i % (size + 1) == 0 ? 1 : 0));
  }

  /** The plain integers from 0 up to, not including, {@code end}. */
  public static Tensor arange(int end) {
    return of(Plain.integers(DType.INT, Shape.of(end), end, i -> i));
  }

  /**
   * Plain reals, uniform in [0, 1). They differ between parties and are not fit for masks or noise:
   * for those see {@link SecretRandom}.
   */
  public static Tensor rand(int... sizes) {
    return rand(Shape.of(sizes), new Random());
  }

  /** Plain reals, uniform in [0, 1), from the generator. */
  public static Tensor rand(Shape shape, RandomGenerator random) {
    return drawn(shape, random::nextDouble);
  }

  /** Like {@link #rand(int...)}, but standard normal. */
  public static Tensor randn(int... sizes) {
    return randn(Shape.of(sizes), new Random());
  }

  /** Plain standard normal reals from the generator. */
  public static Tensor randn(Shape shape, RandomGenerator random) {
    return drawn(shape, random::nextGaussian);
  }

  private static Tensor drawn(Shape shape, DoubleSupplier next) {
    double[] values = new double[shape.numel()];
    Arrays.setAll(values, i -> next.getAsDouble());
    return of(values, shape);
  }

  /**
   * Makes one party's values secret. The supplier runs at the owner only, and the others learn the
   * shape, the type, and which of four classes its reals are in, by how many are small enough to
   * need a second word.
   *
   * @see Session#share(Party, Supplier)
   */
  public static Tensor secret(Party owner, Supplier<PlainTensor> values) {
    return of(owner.session().share(owner, values));
  }

  /** Like {@link #secret(Party, Supplier)} for a shape and type that all know. */
  public static Tensor secret(Party owner, Shape shape, DType dtype, Supplier<PlainTensor> values) {
    return of(owner.session().share(owner, shape, dtype, values));
  }

  /** Like {@link #secret(Party, Supplier)}, for code that gives a plain {@code Tensor}. */
  public static Tensor secret(Party owner, Source values) {
    return of(owner.session().share(owner, values));
  }

  /**
   * Like {@link #secret(Party, Shape, DType, Supplier)}, for code that gives a plain {@code
   * Tensor}.
   */
  public static Tensor secret(Party owner, Shape shape, DType dtype, Source values) {
    return of(owner.session().share(owner, shape, dtype, values));
  }

  /** Makes the values behind a handle from {@link Party#run} secret. */
  public static Tensor secret(Placed<PlainTensor> values) {
    return of(values.share(plain -> plain));
  }

  /** Joins tensors along a dimension that they have. */
  public static Tensor cat(int dim, Tensor... parts) {
    return cat(dim, List.of(parts));
  }

  /** Joins tensors along a dimension that they have. */
  public static Tensor cat(int dim, List<Tensor> parts) {
    return Moves.cat(dim, parts);
  }

  /** Joins tensors of one shape along a new dimension. */
  public static Tensor stack(int dim, Tensor... parts) {
    return stack(dim, List.of(parts));
  }

  /** Joins tensors of one shape along a new dimension. */
  public static Tensor stack(int dim, List<Tensor> parts) {
    for (Tensor part : parts) {
      if (!part.shape().equals(parts.get(0).shape())) {
        throw Shapes.mismatch("stack", parts.get(0).shape(), part.shape(), "differ");
      }
    }
    return cat(dim, parts.stream().map(part -> part.unsqueeze(dim)).toList());
  }

  /** {@code a} where the condition is true, and {@code b} elsewhere. */
  public static Tensor where(Tensor condition, Tensor a, Tensor b) {
    return a.where(condition, b);
  }

  /** Runs code that records no gradients, on this thread. */
  public static <T> T noGrad(Supplier<T> code) {
    return Tape.without(code);
  }

  /** Runs code that records no gradients, on this thread. */
  public static void noGrad(Runnable code) {
    Tape.without(
        () -> {
          code.run();
          return true;
        });
  }

  /** The shape, which is public. */
  @Override
  public Shape shape() {
    return data.shape();
  }

  /** The size of one dimension. */
  public int size(int dim) {
    return shape().size(dim);
  }

  /** The number of dimensions. */
  public int dim() {
    return shape().rank();
  }

  /** The number of elements. */
  public int numel() {
    return shape().numel();
  }

  /** The type of the elements. */
  @Override
  public DType dtype() {
    return data.dtype();
  }

  /** Whether this is a share, and not values in the clear. */
  @Override
  public boolean isSecret() {
    return data.isSecret();
  }

  /** The session of a secret tensor. */
  public Optional<Session> session() {
    return data instanceof Secret secret ? Optional.of(secret.session()) : Optional.empty();
  }

  /** The values of a plain tensor. */
  @Override
  public PlainTensor plain() {
    return data.plain();
  }

  /** The only element of a plain tensor. For a secret one, use {@code reveal().item()}. */
  public double item() {
    return plain().item();
  }

  /** This party's share of a secret tensor. */
  @Override
  public ArithmeticSharedTensor shared() {
    return data.shared();
  }

  /** Discloses the values to every party. A plain tensor just gives them. */
  public PlainTensor reveal() {
    return isSecret() ? shared().reveal() : plain();
  }

  /** Discloses the values to one party. The result is empty at the others, who receive nothing. */
  public Optional<PlainTensor> revealTo(Party party) {
    if (isSecret()) {
      return shared().revealTo(party);
    }
    return party.isSelf() ? Optional.of(plain()) : Optional.empty();
  }

  /**
   * Like {@link #reveal}, as nested rows for people to read. Past 1,000 elements the text shows
   * only the ends of each dimension, though all are disclosed. Its layout may change.
   */
  public String revealText() {
    return TensorText.of(reveal());
  }

  /** The same numbers as another type. Reals round towards zero, and all but zero is true. */
  public Tensor to(DType type) {
    if (type == dtype()) {
      return this;
    }
    return of(
        Casts.to((type == DType.INT && formula instanceof Quotient ? trunc() : this).data, type));
  }

  /**
   * The same reals with 0 to 48 fractional bits, which results computed from them keep. More bits
   * leave less range: a product must stay below {@code 2^(62 - bits of both factors)}. A plain
   * tensor keeps its doubles.
   */
  public Tensor withFractionalBits(int bits) {
    return isSecret()
        ? Tape.record(shared().withFractionalBits(bits), new TensorOp.Identity(), this)
        : to(DType.REAL);
  }

  /** The same values as a leaf of the graph, whose {@link #grad} a backward pass fills. */
  public Tensor withGrad() {
    if (dtype() != DType.REAL) {
      throw new IllegalArgumentException(
          "only reals have gradients, and this tensor is " + dtype());
    }
    return new Tensor(data, TapeNode.leaf(), null);
  }

  /** Whether gradients flow through this tensor. */
  public boolean requiresGrad() {
    return node != null;
  }

  /** The same values, cut off from the graph. */
  public Tensor detach() {
    return node == null ? this : new Tensor(data, null, null);
  }

  /** The sum of the gradients that backward passes have given this leaf. */
  public Optional<Tensor> grad() {
    if (node == null || !node.isLeaf()) {
      throw new IllegalStateException(
          "only a leaf keeps its gradient: make one with withGrad(), or call gradients()");
    }
    return Optional.ofNullable(node.gradient());
  }

  /**
   * Adds the gradient of this single number to every leaf that it depends on, and frees the graph.
   */
  public void backward() {
    backward(Backward.seed(this));
  }

  /** Like {@link #backward()}, from a gradient of this tensor's shape. */
  public void backward(Tensor gradient) {
    Backward.intoLeaves(this, gradient, false);
  }

  /** Like {@link #backward()}, but another backward pass may use the graph. */
  public void backwardRetainingGraph() {
    Backward.intoLeaves(this, Backward.seed(this), true);
  }

  /**
   * The gradients of this single number for these tensors alone. It frees the part of the graph
   * that it uses.
   */
  public List<Tensor> gradients(Tensor... inputs) {
    return Backward.of(this, Backward.seed(this), List.of(inputs));
  }

  /** Shows no values, even plain ones, which may be private. {@link #revealText} does. */
  @Override
  public String toString() {
    return "Tensor[" + (isSecret() ? "secret " : "plain ") + dtype() + ", shape=" + shape() + "]";
  }
}
