package io.crypten4j.core.internal.alarm;

import io.crypten4j.core.internal.protocol.Bits;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A test with a secret bit for each element, or the union of other alarms. Once planned, either has
 * an XOR-shared fingerprint, which is zero while all is well.
 */
public final class Alarm {
  /** The part of a vector that holds one test's bits. */
  record Span(Bits bits, int from) {}

  /** Its place among the session's alarms, the same at every party. */
  final long number;

  final int length;
  List<Alarm> causes;
  @Nullable Span span;

  /** Whether the parties have learnt that it is silent. */
  boolean cleared;

  /** This party's share, which steps alone read and write. */
  long fingerprint;

  Alarm(long number, int length, List<Alarm> causes) {
    this.number = number;
    this.length = length;
    this.causes = causes;
  }

  /** The share of 64 of a test's bits, with zeros past its end. Only a step may ask. */
  long word(int index) {
    Span part = Objects.requireNonNull(span);
    long[] words = part.bits().share().words();
    int first = part.from() + Long.SIZE * index;
    long word = words[first >>> 6] >>> first;
    if ((first & 63) != 0 && (first >>> 6) + 1 < words.length) {
      word |= words[(first >>> 6) + 1] << -first;
    }
    int left = length - Long.SIZE * index;
    return left < Long.SIZE ? word & ((1L << left) - 1) : word;
  }
}
