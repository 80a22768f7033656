package io.crypten4j.core.spi.words.kernels.products;

/**
 * A way to trade multiplications for additions, without dividing. Product {@code r} multiplies
 * result {@code r} of {@code left} by that of {@code right}, and is added to the parts of the
 * output that result {@code r} of {@code out} names. The three can exchange roles, which gives
 * gradients.
 */
record FastAlgorithm(Transform left, Transform right, Transform out) {
  /** One product of whole operands. */
  static final FastAlgorithm NONE =
      new FastAlgorithm(Transform.IDENTITY, Transform.IDENTITY, Transform.IDENTITY);

  /** Seven products of quadrants for eight. */
  static final FastAlgorithm STRASSEN =
      of(
          "+..+ ..++ +... ...+ ++.. -.+. .+.-",
          "+..+ +... .+.- -.+. ...+ ++.. ..++",
          "+..+ ..+- .+.+ +.+. -+.. ...+ +...");

  /** Three outputs of a filter with three taps, in six products for nine. */
  static final FastAlgorithm THREE_TAPS =
      of(
          "+.. .+. ..+ ++. +.+ .++",
          "+--.. .-+-. ..--+ .+... ..+.. ...+.",
          "+.. .+. ..+ ++. +.+ .++");

  /**
   * Four outputs of a filter with five taps, in 13 products for 20: two levels of Karatsuba's
   * method on four taps, and the fifth as it is.
   */
  static final FastAlgorithm FIVE_TAPS =
      of(
          "+.... ++... .+... +.+.. ++++. .+.+. ..+.. ..++. ...+. ....+ ....+ ....+ ....+",
          "+--+.... .+.-.... .-++-... ..+-.... ...+.... ...-+... ..-++-.. ...-.+.. ...+--+."
              + " ....+... .....+.. ......+. .......+",
          "+... ++.. .+.. +.+. ++++ .+.+ ..+. ..++ ...+ +... .+.. ..+. ...+");

  private static FastAlgorithm of(String left, String right, String out) {
    return new FastAlgorithm(Transform.of(left), Transform.of(right), Transform.of(out));
  }
}
