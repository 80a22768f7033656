package io.crypten4j.core.internal.mpc.dealing;

/**
 * Whose turn it is to receive the corrections of one request. The turn passes on between chunks, so
 * that every party's link carries a part of a large one. The dealer and each party count alike.
 */
public final class Stripes {
  private static final int STRIPE_WORDS = 1 << 13;

  private final int parties;
  private int recipient;
  private long inStripe;

  public Stripes(long id, int parties) {
    this.parties = parties;
    this.recipient = Dealing.recipient(id, parties);
  }

  /** The party that receives the next chunk, of so many words. */
  public int next(int count) {
    if (inStripe >= STRIPE_WORDS) {
      inStripe = 0;
      recipient = (recipient + 1) % parties;
    }
    inStripe += count;
    return recipient;
  }
}
