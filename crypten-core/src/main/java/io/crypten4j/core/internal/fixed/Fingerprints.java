package io.crypten4j.core.internal.fixed;

import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.internal.mpc.BitMap;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.spi.words.layout.WordSource;
import io.crypten4j.core.spi.words.ring.PolynomialHash;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Random linear maps in GF(2^64) of secret bits. They keep zero at zero, and turn anything else
 * into zero only by a chance of about 2^-64 for each word.
 */
final class Fingerprints {
  private final Backend backend;
  private final WordSource coins;
  private final long[] pool = new long[64];
  private int left;
  private @Nullable PolynomialHash hash;

  /** All parties that hold shares must have the same coins. */
  Fingerprints(Backend backend, WordSource coins) {
    this.backend = backend;
    this.coins = coins;
  }

  /** Gives each alarm its fingerprint. Its causes have theirs, or come before it. */
  void plan(List<Alarm> alarms) {
    Map<BitShare, Integer> operands = new LinkedHashMap<>();
    Function<BitShare, Integer> number =
        bits -> operands.computeIfAbsent(bits, key -> operands.size());
    List<BitMap.Fingerprints.Row> rows = new ArrayList<>();
    for (Alarm alarm : alarms) {
      List<BitMap.Fingerprints.Term> terms = new ArrayList<>();
      for (Alarm cause : alarm.causes) {
        BitShare words = cause.fingerprints;
        int operand = words == null ? BitMap.Fingerprints.EARLIER_ROWS : number.apply(words);
        // Each cause has a fresh factor, so that one that is met twice does not cancel.
        terms.add(new BitMap.Fingerprints.Term(operand, cause.word, coin()));
      }
      // Otherwise the latest alarm would keep the whole session's alive.
      alarm.causes = List.of();
      alarm.word = rows.size();
      Alarm.Span span = alarm.span;
      rows.add(
          span == null
              ? new BitMap.Fingerprints.Row(0, 0, 0, terms)
              : new BitMap.Fingerprints.Row(
                  number.apply(span.bits()), span.from(), alarm.length, terms));
    }

    BitShare words =
        backend.apply(new BitMap.Fingerprints(hash(), rows), List.copyOf(operands.keySet()));
    alarms.forEach(alarm -> alarm.fingerprints = words);
  }

  BitShare ofLines(List<BitShare> vectors, int lines) {
    int width = vectors.get(0).length() / lines;
    List<BitMap.Fingerprints.Row> rows =
        IntStream.range(0, vectors.size() * lines)
            .mapToObj(
                i -> new BitMap.Fingerprints.Row(i / lines, i % lines * width, width, List.of()))
            .toList();
    return backend.apply(new BitMap.Fingerprints(hash(), rows), vectors);
  }

  private PolynomialHash hash() {
    hash = hash == null ? new PolynomialHash(coin()) : hash;
    return hash;
  }

  private long coin() {
    if (left == 0) {
      coins.next(pool, pool.length);
      left = pool.length;
    }
    return pool[--left] | 1;
  }
}
