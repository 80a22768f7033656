package io.crypten4j.test;

import io.crypten4j.core.Tap;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the words that a session's members really send, and keeps all that goes to the dealer. */
final class Wiretap implements Tap {
  final AtomicLong wordsBetweenParties = new AtomicLong();
  final AtomicLong wordsFromDealer = new AtomicLong();

  /** Each message as its sender's name and its content, in order. */
  final List<String> toDealer = new CopyOnWriteArrayList<>();

  @Override
  public void words(String from, String to, long[] words, int offset, int length) {
    if (to.equals(Setup.DEALER)) {
      toDealer.add(
          from + ": " + Arrays.toString(Arrays.copyOfRange(words, offset, offset + length)));
    } else if (from.equals(Setup.DEALER)) {
      wordsFromDealer.addAndGet(length);
    } else {
      wordsBetweenParties.addAndGet(length);
    }
  }

  @Override
  public void bytes(String from, String to, byte[] message) {
    if (to.equals(Setup.DEALER)) {
      toDealer.add(from + ": " + HexFormat.of().formatHex(message));
    }
  }
}
