package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.ArithmeticSharedTensor;
import io.crypten4j.core.BinarySharedTensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Digest;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.WordCircuits;
import io.crypten4j.core.internal.mpc.BitMap;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.core.spi.tensor.Encoding;
import io.crypten4j.core.spi.tensor.Form;
import io.crypten4j.core.spi.tensor.Intermediate;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Source;
import io.crypten4j.core.spi.tensor.Types;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.Verdict;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.layout.Shapes;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A tensor of secret words, as bits. */
final class Binary extends Intermediate implements BinarySharedTensor {
  private final Context context;
  private final WordCircuits circuits;
  private final Shape shape;
  private final BitShare words;
  private final DType dtype;
  private final int scale;
  private final long id;

  private Binary(Context context, Shape shape, BitShare words, DType dtype, int scale) {
    super(shape);
    this.context = context;
    this.circuits = new WordCircuits(context.planner());
    this.shape = shape;
    this.words = words;
    this.dtype = dtype;
    this.scale = scale;
    this.id = context.backend().schedule().freshId();
  }

  static Binary of(Secret given) {
    Secret x = (Secret) Infinities.refused(given);
    Context context = x.context();
    context.faults().requireNone(x);
    return Operation.of("toBinary", x)
        .plan(
            call -> {
              List<BitShare> addends = context.backend().binaryAddends(x.fixed().flat());
              BitShare sum =
                  new WordCircuits(context.planner()).add(addends.get(0), addends.get(1));
              return new Binary(context, x.shape(), sum, x.dtype(), x.fractionalBits());
            });
  }

  private <T> T record(String name, Supplier<T> operation, long... arguments) {
    return record(name, List.of(this), operation, arguments);
  }

  private <T> T record(
      String name, List<Binary> operands, Supplier<T> operation, long... arguments) {
    return Operation.in(context, "binary " + name + " " + shape)
        .using(operands.toArray(Source[]::new))
        .withArguments(() -> new Digest().add(id).add(arguments).value())
        .choosing(call -> operands.stream().map(Intermediate::suspicion).toList())
        .plan(call -> operation.get());
  }

  private Binary sibling(String name, BinarySharedTensor other) {
    if (!(other instanceof Binary binary) || !binary.context.equals(context)) {
      throw new IllegalArgumentException(name + ": the operands belong to different sessions");
    }
    return binary;
  }

  private Binary operand(String name, BinarySharedTensor other) {
    Binary binary = sibling(name, other);
    if (binary.scale != scale) {
      throw new IllegalArgumentException(
          name + ": the operands have " + scale + " and " + binary.scale + " fractional bits");
    }
    return binary;
  }

  private Binary with(Shape newShape, BitShare newWords, DType type) {
    return new Binary(context, newShape, newWords, type, type == DType.REAL ? scale : 0);
  }

  private BitShare moved(LinearMap.Rearrangement map, BitShare source) {
    return context.backend().apply(new BitMap.Moved(map), source);
  }

  private BitShare viewed(Layout part) {
    return moved(new LinearMap.View(part), words);
  }

  private BitShare expanded(Shape target) {
    return target.equals(shape) ? words : viewed(Layout.dense(shape).expand(target));
  }

  private Binary zip(
      String name,
      BinarySharedTensor operand,
      DType least,
      DType most,
      BinaryOperator<BitShare> circuit) {
    Binary other = operand(name, operand);
    Shape common = Shapes.broadcast(name, shape, other.shape);
    DType type = most == DType.BOOL ? most : Types.widest(least, dtype, other.dtype);
    return record(
        name,
        List.of(this, other),
        () -> with(common, circuit.apply(expanded(common), other.expanded(common)), type),
        other.id);
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public Binary constant(PlainTensor values) {
    Plain plain = (Plain) Value.of(values);
    long[] encoded = plain.layout().read(encode(plain));
    DType type = dtype == DType.REAL ? dtype : plain.dtype();
    return record(
        "constant",
        List.of(),
        () ->
            with(
                plain.shape(),
                context.backend().constantBits((long) Long.SIZE * encoded.length, () -> encoded),
                type),
        plain.fingerprint());
  }

  private long[] encode(Plain plain) {
    if (plain.dtype() == DType.REAL && dtype != DType.REAL) {
      throw new IllegalArgumentException(
          "a binary tensor of " + dtype + " takes public integers, not reals");
    }
    return Encoding.operand("binary operation", plain, scale, context.planner(), false);
  }

  @Override
  public Binary xor(BinarySharedTensor other) {
    return zip("xor", other, DType.BOOL, DType.REAL, circuits::xor);
  }

  @Override
  public Binary xor(PlainTensor other) {
    Shapes.broadcast("xor", shape, other.shape());
    return xor(constant(other));
  }

  @Override
  public Binary and(BinarySharedTensor other) {
    return zip("and", other, DType.BOOL, DType.REAL, circuits::and);
  }

  @Override
  public Binary and(PlainTensor other) {
    Plain plain = (Plain) Value.of(other);
    Shape common = Shapes.broadcast("and", shape, plain.shape());
    long[] mask = plain.layout().expand(common).read(encode(plain));
    return record(
        "and",
        () -> with(common, context.backend().apply(new BitMap.And(mask), expanded(common)), dtype),
        plain.fingerprint());
  }

  @Override
  public Binary or(BinarySharedTensor other) {
    return zip(
        "or",
        other,
        DType.BOOL,
        DType.REAL,
        (a, b) -> circuits.xor(circuits.xor(a, b), circuits.and(a, b)));
  }

  @Override
  public Binary or(PlainTensor other) {
    return xor(other).xor(and(other));
  }

  @Override
  public Binary not() {
    return record(
        "not",
        () -> {
          BitShare flipped = context.planner().backend().not(words);
          return with(shape, dtype == DType.BOOL ? circuits.and(flipped, 1) : flipped, dtype);
        });
  }

  @Override
  public Binary shiftLeft(int bits) {
    return shift("shiftLeft", bits, new BitMap.Shift(bits, 0, false));
  }

  @Override
  public Binary shiftRight(int bits) {
    return shift("shiftRight", bits, new BitMap.Shift(0, bits, true));
  }

  @Override
  public Binary shiftRightUnsigned(int bits) {
    return shift("shiftRightUnsigned", bits, new BitMap.Shift(0, bits, false));
  }

  private Binary shift(String name, int bits, BitMap shift) {
    if (bits < 0 || bits >= Long.SIZE) {
      throw new IllegalArgumentException(name + ": the shift is " + bits + "; expected 0 to 63");
    }
    return record(
        name,
        () -> with(shape, context.backend().apply(shift, words), Types.widest(DType.INT, dtype)),
        bits);
  }

  @Override
  public Binary add(BinarySharedTensor other) {
    return zip("add", other, DType.INT, DType.REAL, circuits::add);
  }

  @Override
  public Binary add(PlainTensor other) {
    Shapes.broadcast("add", shape, other.shape());
    return add(constant(other));
  }

  /** Sums are free on additive shares, so two conversions beat a tree of adders. */
  @Override
  public BinarySharedTensor sum(int... dims) {
    Shapes.dims("sum", shape, dims);
    return toArithmetic().sum(dims).toBinary();
  }

  @Override
  public Binary lt(BinarySharedTensor other) {
    return zip("lt", other, DType.BOOL, DType.BOOL, circuits::less);
  }

  @Override
  public Binary eq(BinarySharedTensor other) {
    return zip("eq", other, DType.BOOL, DType.BOOL, (a, b) -> circuits.isZero(circuits.xor(a, b)));
  }

  @Override
  public Binary where(BinarySharedTensor condition, BinarySharedTensor otherwise) {
    Binary test = sibling("where", condition);
    Binary other = operand("where", otherwise);
    Shape common =
        Shapes.broadcast("where", Shapes.broadcast("where", shape, other.shape), test.shape);
    return record(
        "where",
        List.of(this, test, other),
        () -> {
          BitShare tested = test.expanded(common);
          BitShare truth =
              test.dtype == DType.BOOL
                  ? tested
                  : context.planner().backend().not(circuits.isZero(tested));
          BitShare differ = circuits.xor(expanded(common), other.expanded(common));
          BitShare chosen =
              circuits.xor(
                  other.expanded(common),
                  circuits.and(
                      context.backend().apply(new BitMap.Shift(63, 63, true), truth), differ));
          return with(common, chosen, Types.widest(dtype, other.dtype));
        },
        test.id,
        other.id);
  }

  @Override
  public Binary slice(int dim, int start, int end, int step) {
    Layout part = Shapes.slice(shape, dim, start, end, step);
    return record("slice", () -> with(part.shape(), viewed(part), dtype), part.fingerprint());
  }

  @Override
  public Binary sliceScatter(BinarySharedTensor source, int dim, int start, int end, int step) {
    Layout part = Shapes.slice(shape, dim, start, end, step);
    Binary other = operand("sliceScatter", source);
    if (!other.shape.equals(part.shape())) {
      throw Shapes.mismatch(
          "sliceScatter",
          part.shape(),
          other.shape,
          "differ; the source must have the slice's shape");
    }
    int length = shape.numel();
    return record(
        "sliceScatter",
        List.of(this, other),
        () -> {
          BitShare change = circuits.xor(viewed(part), other.words);
          BitShare placed = moved(new LinearMap.Scatter(part, length), change);
          return with(shape, circuits.xor(words, placed), Types.widest(dtype, other.dtype));
        },
        part.fingerprint(),
        other.id);
  }

  @Override
  public Binary reshape(Shape target) {
    if (target.numel() != shape.numel()) {
      throw Shapes.mismatch("reshape", shape, target, "have different numbers of elements");
    }
    return record("reshape", () -> with(target, words, dtype), target.hashCode());
  }

  @Override
  public ArithmeticSharedTensor toArithmetic() {
    return record(
        "toArithmetic",
        () ->
            context.secret(
                Fixed.of(
                    context.planner(),
                    context.planner().backend().wordsToRing(words),
                    shape,
                    scale),
                dtype));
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
    Verdict.requireSilent(context, List.of(suspicion()));
    return context
        .reveal(
            List.of(this),
            dtype,
            shape,
            id,
            rank -> context.backend().reveal(words, rank),
            recipient)
        .map(sum -> Form.of(shape, dtype, scale).decode(sum));
  }

  @Override
  public String toString() {
    return "BinarySharedTensor[" + dtype + ", shape=" + shape + "]";
  }
}
