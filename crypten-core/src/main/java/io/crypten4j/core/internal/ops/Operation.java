package io.crypten4j.core.internal.ops;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Transcript;
import io.crypten4j.core.internal.math.Fixed;
import io.crypten4j.core.internal.math.Machine;
import io.crypten4j.core.internal.observe.Intermediate;
import io.crypten4j.core.internal.observe.Probe;
import io.crypten4j.core.internal.observe.Source;
import io.crypten4j.core.internal.value.Context;
import io.crypten4j.core.internal.value.Encoding;
import io.crypten4j.core.internal.value.Plain;
import io.crypten4j.core.internal.value.Secret;
import io.crypten4j.core.internal.value.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One call of a primitive. With plain operands it is computed at once. With a secret one it is
 * planned, entered in the transcript, and in a simulation checked against the plain form.
 */
final class Operation {
  private final String name;
  private final Value[] operands;
  private final @Nullable Context context;
  private Supplier<Long> arguments = () -> 0L;
  private boolean rescales;
  private @Nullable UnaryOperator<Plain> roots;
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

  /** Says that the operation squares these numbers, which must leave the squares in range. */
  Operation squaring(UnaryOperator<Plain> roots) {
    this.roots = roots;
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
    if (context == null) {
      return plain.apply(Arrays.copyOf(operands, operands.length, Plain[].class));
    }
    if (!context.isSimulated() || context.transcript().inOperation()) {
      return plan(secret, plain);
    }
    Secret result = record(secret);
    twins().check(result, plain);
    return result;
  }

  /** Runs a function that treats plain and secret operands alike. */
  Value run(Function<Value[], Value> either) {
    return run(plain -> (Plain) either.apply(plain), call -> (Secret) either.apply(operands));
  }

  /** Plans an operation with a secret operand whose result is random, or is not a tensor. */
  <T> T plan(Function<Operation, T> secret) {
    return plan(secret, made -> made instanceof Secret y ? List.of(y) : List.of(), null);
  }

  /** Plans an operation with a secret operand. The plain form serves an observer only. */
  Secret plan(Function<Operation, Secret> secret, Function<Plain[], ? extends Value> plain) {
    return plan(secret, List::of, in -> List.of(plain.apply(in)));
  }

  /** The same for one that makes an object with several results. */
  <T> T plan(
      Function<Operation, T> secret,
      Function<T, List<? extends Value>> results,
      @Nullable Function<Plain[], List<? extends Value>> plain) {
    T made = record(secret);
    Probe probe = Probe.of(context());
    if (probe != null) {
      List<Secret> secrets = results.apply(made).stream().map(Secret.class::cast).toList();
      probe.report(name, List.of(shown), secrets, intermediate, () -> twins().of(secrets, plain));
    }
    return made;
  }

  private Twins twins() {
    return new Twins(name, operands, rescales, roots);
  }

  private <T> T record(Function<Operation, T> secret) {
    Transcript transcript = context().transcript();
    return transcript.recordQuietly(
        this::describe,
        () -> {
          transcript.digest().add(arguments.get());
          for (Value operand : operands) {
            transcript.digest().add(operand.fingerprint());
          }
          return secret.apply(this);
        });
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

  Machine machine() {
    return context().machine();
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
    return scale < 0 || publicReal ? Math.max(scale, machine().fractionalBits()) : scale;
  }

  /** An operand as shares at a scale. */
  Fixed fixed(Value operand, int scale) {
    if (operand instanceof Secret secret) {
      return secret.fixed().withScale(scale);
    }
    Plain plain = (Plain) operand;
    return constant(plain, scale, Encoding.operand(name, plain, scale, machine()));
  }

  Fixed constant(Plain plain, int scale, long[] storage) {
    return Fixed.constant(machine(), Shape.of(storage.length), scale, () -> storage)
        .view(plain.layout());
  }

  /** The first operand as secret reals, with at least the session's fractional bits. */
  Fixed real() {
    return fixed(operands[0], Math.max(scale(DType.REAL), machine().fractionalBits()));
  }

  Secret result(Fixed fixed, DType type) {
    return new Secret(context(), fixed, type);
  }

  Secret real(Fixed fixed) {
    return result(fixed, DType.REAL);
  }
}
