package io.crypten4j.inspector;

/** The network for which a time is estimated. */
record LinkSpeed(double rttMs, double mbit) {
  static final LinkSpeed USUAL = new LinkSpeed(40, 1000);

  LinkSpeed {
    if (rttMs < 0 || !(mbit > 0 && Double.isFinite(mbit))) {
      throw new IllegalArgumentException(
          "the link has a round trip of %s ms and %s Mbit/s; expected 0 or more, and more than 0"
              .formatted(rttMs, mbit));
    }
  }
}
