package io.crypten4j.core.internal.engine;

import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.stream.IntStream;

/**
 * Adds up a long vector among many parties. Each sums one slice for all, as the king of Damgård and
 * Nielsen (CRYPTO 2007) does. That takes two rounds, and {@code 2 (n - 1)} words for each element
 * in place of {@code n (n - 1)}.
 */
record SlicedSum(Peers peers, Addition addition) {
  private static final int LEAST_PARTIES = 4;

  /** Below this, a round costs more than the words that it saves. */
  private static final int LEAST_WORDS = 1 << 13;

  static boolean pays(int parties, int length) {
    return parties >= LEAST_PARTIES && length >= LEAST_WORDS;
  }

  /** Masks a share, and sends each other party its slice. */
  long[] scatter(long[] share, WordSource mask) {
    long[] masked = share.clone();
    addition.mix(masked, mask, 1);
    others()
        .forEach(
            rank ->
                peers.send(
                    peers.peerIndex(rank), masked, start(rank, masked), start(rank + 1, masked)));
    return masked;
  }

  /** Adds up this party's slice, and sends it to all. */
  void reduce(long[] sum) {
    int from = start(peers.rank(), sum);
    int to = start(peers.rank() + 1, sum);
    others().forEach(rank -> peers.addFrom(peers.peerIndex(rank), sum, from, to, addition));
    others().forEach(rank -> peers.send(peers.peerIndex(rank), sum, from, to));
  }

  /** Takes the other slices. */
  void gather(long[] sum) {
    others()
        .forEach(
            rank ->
                peers.receive(peers.peerIndex(rank), sum, start(rank, sum), start(rank + 1, sum)));
  }

  private IntStream others() {
    return IntStream.range(0, peers.holders()).filter(rank -> rank != peers.rank());
  }

  private int start(int rank, long[] words) {
    return (int) ((long) words.length * rank / peers.holders());
  }
}
