package io.crypten4j.core.internal.mpc.dealing;

import io.crypten4j.core.internal.engine.Peers;
import io.crypten4j.core.spi.words.layout.WordSource;
import io.crypten4j.core.spi.words.random.Prg;

/**
 * Whose turn it is to receive the corrections of one request. The turn passes on between chunks, so
 * that every party's link carries a part of a large one. The dealer and each party count alike.
 */
public final class Stripes {
  private static final int STRIPE_WORDS = 1 << 13;

  private final int parties;
  private int recipient;
  private long inStripe;

  Stripes(long id, int parties) {
    this.parties = parties;
    this.recipient = Dealing.recipient(id, parties);
  }

  /** The party that receives the next chunk, of so many words. */
  int next(int count) {
    if (inStripe >= STRIPE_WORDS) {
      inStripe = 0;
      recipient = (recipient + 1) % parties;
    }
    inStripe += count;
    return recipient;
  }

  /**
   * One party's shares of the values of a request: the corrections on its turns, and otherwise
   * random words.
   */
  public static WordSource shares(long id, Peers peers, WordSource corrections, Prg prg) {
    Stripes stripes = new Stripes(id, peers.holders());
    WordSource random = Dealing.dealtShare(prg, id);
    return (into, count) ->
        (stripes.next(count) == peers.rank() ? corrections : random).next(into, count);
  }
}
