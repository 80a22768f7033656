package io.crypten4j.core.spi.tensor.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Transcript;
import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.Planner;
import io.crypten4j.core.internal.fixed.StandIns;
import io.crypten4j.core.internal.fixed.Suspicion;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.core.spi.tensor.Encoding;
import io.crypten4j.core.spi.tensor.Infinity;
import io.crypten4j.core.spi.tensor.Intermediate;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.core.spi.tensor.Probe;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.ShadowExecution;
import io.crypten4j.core.spi.tensor.Simulated;
import io.crypten4j.core.spi.tensor.Source;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.words.layout.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call of a primitive. With plain operands it is computed at once. With a secret one it is
 * planned, entered in the transcript, and in a simulation checked against the plain form.
 */
final class Operation {
  /** What an operation does with infinite elements. */
  enum Masks {
    /** They raise the alarm. */
    REFUSED,

    /** They may reach the result. */
    MOVED,

    /** They may reach the result, and meet there. */
    ADDED,

    /** It gives them their right results, and says itself if those may be infinite. */
    HANDLED
  }

  private final String name;
  private final Value[] operands;
  private final @Nullable Context context;
  private Supplier<Long> arguments = () -> 0L;
  private boolean rescales;
  private boolean elementwise;
  private boolean mixes;
  private boolean scales;
  private Masks masks = Masks.REFUSED;
  private @Nullable Supplier<List<Suspicion>> chosen;
  private Source[] shown;
  private @Nullable Intermediate intermediate;

  private Operation(@Nullable Context given, String name, Value[] operands) {
    this.name = name;
    this.operands = operands;
    this.shown = operands;
    Context found = given;
    for (Value operand : operands) {
      if (operand instanceof Secret secret) {
        if (found != null && !found.session().equals(secret.session())) {
          throw new IllegalArgumentException(name + ": the operands belong to different sessions");
        }
        found = secret.context();
      }
    }
    this.context = found;
  }

  static Operation of(String name, Value... operands) {
    return new Operation(null, name, operands);
  }

  /** An operation of a session that need not have a secret operand. */
  static Operation in(Context context, String name, Value... operands) {
    return new Operation(context, name, operands);
  }

  /** A digest of the public arguments besides the operands. */
  Operation withArguments(Supplier<Long> digest) {
    arguments = digest;
    return this;
  }

  /** Says that the result passes through a product, so that it has the narrower range. */
  Operation rescaling() {
    rescales = true;
    return this;
  }

  /** Says that each element of the result depends only on the operands' in the same place. */
  Operation elementwise() {
    elementwise = true;
    return this;
  }

  /** Says that a test of one element concerns all of the result. */
  Operation mixing() {
    mixes = true;
    return this;
  }

  /** Says that the result only scales or shifts an operand, and so is noise if that is. */
  Operation scaling() {
    scales = true;
    return this;
  }

  Operation masks(Masks treatment) {
    masks = treatment;
    return this;
  }

  /** Gives the alarms that the result inherits, in place of all its operands'. */
  Operation choosing(Function<Operation, List<Suspicion>> inherited) {
    chosen = () -> inherited.apply(this);
    return this;
  }

  /** Says that a planned operation makes this, for later ones to use. */
  Operation giving(Intermediate result) {
    intermediate = result;
    return this;
  }

  /** What an observer is shown in place of a planned operation's operands. */
  Operation using(Source... sources) {
    shown = sources;
    return this;
  }

  Value run(Function<Plain[], Plain> plain, Function<Operation, Secret> secret) {
    return context == null
        ? plain.apply(Arrays.copyOf(operands, operands.length, Plain[].class))
        : plan(secret, plain);
  }

  /** Runs a function that treats plain and secret operands alike. */
  Value run(Function<Value[], Value> either) {
    return run(plain -> (Plain) either.apply(plain), call -> (Secret) either.apply(operands));
  }

  /** Plans an operation with a secret operand whose result is random, or is not a tensor. */
  <T> T plan(Function<Operation, T> secret) {
    return plan(secret, made -> made instanceof Secret y ? List.of(y) : List.of(), null);
  }

  /** Plans an operation with a secret operand. The plain form serves a simulation only. */
  Secret plan(Function<Operation, Secret> secret, Function<Plain[], ? extends Value> plain) {
    return plan(call -> marked(secret.apply(call)), List::of, in -> List.of(plain.apply(in)));
  }

  /** The same for one that makes an object with several results, all of them new. */
  <T> T plan(
      Function<Operation, T> secret,
      Function<T, List<? extends Value>> results,
      @Nullable Function<Plain[], List<? extends Value>> plain) {
    Transcript transcript = context().transcript();
    boolean outermost = !transcript.inOperation();
    Function<T, List<Secret>> secrets =
        made -> results.apply(made).stream().map(Secret.class::cast).toList();
    T made =
        transcript.recordQuietly(
            this::describe,
            () -> {
              transcript.digest().add(arguments.get());
              for (Value operand : operands) {
                transcript.digest().add(operand.fingerprint());
              }
              if (outermost) {
                planner().alarms().begin();
              }
              T result = secret.apply(this);
              boolean tested = refuseMasks();
              if (outermost) {
                Suspicion all =
                    inheritAlarms(secrets.apply(result), elementwise || !(tested || mixes));
                if (result instanceof Intermediate other) {
                  other.suspect(all);
                  intermediate = other;
                }
              }
              return result;
            });
    if (outermost) {
      Probe probe = Probe.of(context());
      List<Simulated> simulated =
          context().isSimulated()
              ? new ShadowExecution(name, operands, rescales)
                  .check(secrets.apply(made), plain, probe != null)
              : List.of();
      if (probe != null) {
        probe.report(name, List.of(shown), secrets.apply(made), intermediate, () -> simulated);
      }
    }
    return made;
  }

  /** A new tensor, which says whether it may be infinite. */
  Secret marked(Secret result) {
    Infinity found = masks == Masks.HANDLED ? result.infinity() : null;
    for (int i = 0; i < operands.length && (masks == Masks.MOVED || masks == Masks.ADDED); i++) {
      Infinity own = Infinity.of(operands[i], planner());
      found = own == null ? found : found == null ? own : found.and(own, masks == Masks.ADDED);
    }
    boolean noise =
        (scales || masks == Masks.MOVED) && Arrays.stream(operands).anyMatch(ResultDigits::isNoise);
    return result.withInfinity(result.dtype() == DType.REAL ? found : null).asNoise(noise);
  }

  /** Returns whether any operand had to be tested. */
  private boolean refuseMasks() {
    boolean tested = false;
    for (Value operand : operands) {
      if (masks == Masks.REFUSED && operand instanceof Secret secret && secret.infinity() != null) {
        planner()
            .alarms()
            .raise(secret.limbs().high().outside(StandIns.THRESHOLD), "an operand is infinite");
        tested = true;
      }
    }
    return tested;
  }

  /**
   * This operation's own tests are aligned if each of their bits is about one element of the
   * result.
   */
  private Suspicion inheritAlarms(List<Secret> results, boolean aligned) {
    Shape shape = results.isEmpty() ? Shape.of() : results.get(0).shape();
    List<Suspicion> inherited =
        chosen != null
            ? chosen.get()
            : Arrays.stream(operands)
                .map(operand -> suspicion(operand, elementwise ? shape : null))
                .toList();
    Suspicion all =
        planner().alarms().settle(aligned && results.size() == 1 ? shape.numel() : -1, inherited);
    results.forEach(result -> result.suspect(all));
    return all;
  }

  /** An operand's alarms. They stay with their elements only if it has this shape. */
  static Suspicion suspicion(Value operand, @Nullable Shape aligned) {
    if (!(operand instanceof Secret secret)) {
      return Suspicion.NONE;
    }
    return operand.shape().equals(aligned) ? secret.suspicion() : secret.suspicion().moved();
  }

  private String describe() {
    StringBuilder text = new StringBuilder(name);
    for (int i = 0; i < Math.min(operands.length, 8); i++) {
      text.append(operands[i] instanceof Plain ? " public " : " ").append(operands[i].shape());
    }
    return text.toString();
  }

  Context context() {
    return Objects.requireNonNull(context);
  }

  Planner planner() {
    return context().planner();
  }

  /** The scale of a result of this type: the largest among the secret reals, else the session's. */
  int scale(DType type) {
    if (type != DType.REAL) {
      return 0;
    }
    int scale = -1;
    for (Value operand : operands) {
      if (operand instanceof Secret secret && secret.dtype() == DType.REAL) {
        scale = Math.max(scale, secret.fractionalBits());
      }
    }
    boolean publicReal =
        Arrays.stream(operands)
            .anyMatch(operand -> operand instanceof Plain && operand.dtype() == DType.REAL);
    return scale < 0 || publicReal ? Math.max(scale, planner().fractionalBits()) : scale;
  }

  /** An operand as shares at a scale, in one word each. */
  Fixed fixed(Value operand, int scale) {
    return limbs(operand, scale).rounded();
  }

  /** An operand as shares at a scale. A public one's limbs are {@link Fixed#known}. */
  Limbs limbs(Value operand, int scale) {
    if (operand instanceof Secret secret) {
      Limbs own = secret.limbs();
      return scale == secret.fractionalBits()
          ? own
          : secret.infinity() != null
              ? StandIns.rescaled(own, scale)
              : Limbs.of(own.rounded(scale));
    }
    Plain plain = (Plain) operand;
    return known(
        plain, scale, Encoding.operand(name, plain, scale, planner(), masks != Masks.REFUSED));
  }

  /** A public operand whose storage has been encoded at a scale. */
  Limbs known(Plain plain, int scale, long[] storage) {
    Planner planner = planner();
    Layout vector = Layout.dense(Shape.of(storage.length));
    Supplier<Fixed> low =
        () ->
            Fixed.known(
                planner,
                Encoding.low(Encoding.remainders(plain.storage(), planner), planner),
                vector,
                planner.finestBits());
    return Limbs.of(
            Fixed.known(planner, storage, vector, scale),
            low,
            plain.dtype() == DType.REAL ? Digits.LATENT : Digits.NONE)
        .view(plain.layout());
  }

  /** The first operand as secret reals, with at least the session's fractional bits. */
  Limbs reals() {
    return limbs(operands[0], Math.max(scale(DType.REAL), planner().fractionalBits()));
  }

  /** The same in one word each. */
  Fixed real() {
    return reals().rounded();
  }

  Secret result(Limbs limbs, DType type) {
    return context().secret(limbs, type);
  }

  Secret result(Fixed fixed, DType type) {
    return result(Limbs.of(fixed), type);
  }

  Secret real(Limbs limbs) {
    return result(limbs, DType.REAL);
  }

  Secret real(Fixed fixed) {
    return result(fixed, DType.REAL);
  }

  Secret booleans(BitShare bits, Shape shape) {
    return result(Fixed.ofBits(planner(), bits, shape), DType.BOOL);
  }
}
