package io.crypten4j.core.internal.protocol;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.layout.WordSource;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Linear maps, which each party applies to its own share. They must not write to their inputs. */
public final class Linear {
  private final Schedule schedule;
  private final boolean first;

  public Linear(Schedule schedule) {
    this.schedule = schedule;
    this.first = schedule.peers().isFirst();
  }

  /** Public values as a share: the first party holds them, and the others zeros. */
  public Cell constant(int length, Supplier<long[]> values) {
    return schedule.compute(length, () -> first ? values.get() : new long[length]);
  }

  public Shared map(Shared x, int length, UnaryOperator<long[]> map) {
    Cell in = x.share();
    return Shared.of(schedule, schedule.compute(length, () -> map.apply(in.words()), in));
  }

  public Shared mapAll(List<Shared> inputs, int length, Function<List<long[]>, long[]> map) {
    List<Cell> cells = inputs.stream().map(Shared::share).toList();
    return Shared.of(
        schedule,
        schedule.compute(
            length,
            () -> map.apply(cells.stream().map(Cell::words).toList()),
            cells.toArray(Cell[]::new)));
  }

  /** {@code x * factor + offset}. */
  public Shared affine(Shared x, long factor, long offset) {
    long added = first ? offset : 0;
    return map(x, x.length(), in -> factor == 1 && added == 0 ? in : affine(in, factor, added));
  }

  private static long[] affine(long[] in, long factor, long offset) {
    long[] out = new long[in.length];
    for (int i = 0; i < out.length; i++) {
      out[i] = in[i] * factor + offset;
    }
    return out;
  }

  /** {@code a * factorA + b * factorB}, for views of one shape. */
  public Shared combine(Operand a, long factorA, Operand b, long factorB) {
    Cell left = a.base().share();
    Cell right = b.base().share();
    int length = a.layout().numel();
    Supplier<long[]> work =
        () -> {
          long[] out = new long[length];
          if (a.layout().isWhole(left.length()) && b.layout().isWhole(right.length())) {
            combine(left.words(), factorA, right.words(), factorB, out, length);
            return out;
          }
          WordSource lefts = a.layout().reader(left.words());
          WordSource rights = b.layout().reader(right.words());
          long[] x = WordSource.buffer(length);
          long[] y = WordSource.buffer(length);
          for (int at = 0; at < length; at += x.length) {
            int count = Math.min(x.length, length - at);
            lefts.next(x, count);
            rights.next(y, count);
            combine(x, factorA, y, factorB, x, count);
            System.arraycopy(x, 0, out, at, count);
          }
          return out;
        };
    return Shared.of(schedule, schedule.compute(length, work, left, right));
  }

  private static void combine(
      long[] a, long factorA, long[] b, long factorB, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] * factorA + b[i] * factorB;
    }
  }

  public Cell difference(Cell a, Cell b) {
    return zip(
        a,
        b,
        (x, y) -> {
          long[] out = new long[x.length];
          for (int i = 0; i < out.length; i++) {
            out[i] = x[i] - y[i];
          }
          return out;
        });
  }

  public Bits xor(Bits a, Bits b) {
    return new Bits(
        a.length(),
        zip(
            a.share(),
            b.share(),
            (x, y) -> {
              long[] out = new long[x.length];
              for (int i = 0; i < out.length; i++) {
                out[i] = x[i] ^ y[i];
              }
              return out;
            }));
  }

  public Bits not(Bits bits) {
    Bits original = bits.negationOf();
    if (original != null) {
      return original;
    }
    return new Bits(bits.length(), flip(bits.share(), first), bits);
  }

  /** The words with every bit flipped, if this party is to flip them. */
  public Cell flip(Cell in, boolean here) {
    return schedule.compute(in.length(), () -> here ? affine(in.words(), -1, -1) : in.words(), in);
  }

  /** Applies a map that is linear over XOR, such as a shift, and gives whole words. */
  public Bits mapWords(Bits words, int length, UnaryOperator<long[]> map) {
    Cell in = words.share();
    return Bits.ofWords(schedule.compute(length, () -> map.apply(in.words()), in));
  }

  private Cell zip(Cell a, Cell b, BinaryOperator<long[]> map) {
    return schedule.compute(a.length(), () -> map.apply(a.words(), b.words()), a, b);
  }
}
