package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.DealtScheme;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;

/** The kinds of request. Their order is part of the wire format. */
enum Gadget {
  MULTIPLY,
  PRODUCT,
  WRAP_BIT,
  TRUNCATE,
  SCALE,
  LEAVES,
  NODES,
  AND,
  PIECEWISE,
  SERIES,
  EXPONENTIAL,
  TO_BINARY,
  FROM_BINARY,
  PERMUTE,
  TOP_BITS_OF_PAIR,
  TOP_BITS_OF_OPENED,
  ROTATION,
  PACKED_SERIES,
  LIMB_PRODUCTS;

  @SuppressWarnings("EnumOrdinal")
  Request request(RequestArguments arguments, long words) {
    return arguments.request(ordinal(), words);
  }

  static DealtScheme.Answers answers(Dealing dealing) {
    return (kind, in, own) -> answer(kind, in, dealing);
  }

  static void answer(int kind, RequestArguments.Reader in, Dealing dealing) {
    if (kind < 0 || kind >= values().length) {
      throw new IllegalArgumentException("there is no request of kind " + kind);
    }
    switch (values()[kind]) {
      case MULTIPLY -> BeaverProducts.dealElementwise(dealing, in);
      case PRODUCT -> BeaverProducts.dealBilinear(dealing, in);
      case LIMB_PRODUCTS -> LimbProducts.deal(dealing, in);
      case WRAP_BIT -> PairRounding.deal(dealing, in);
      case TRUNCATE -> MaskedRounding.dealTruncation(dealing, in);
      case SCALE -> MaskedRounding.dealScaling(dealing, in);
      case LEAVES -> Comparison.deal(dealing, in);
      case NODES -> CarryTree.deal(dealing, in);
      case AND -> Conjunction.deal(dealing, in);
      case PIECEWISE -> Piecewise.deal(dealing, in);
      case SERIES -> FourierSeries.deal(dealing, in);
      case EXPONENTIAL -> ExpTable.deal(dealing, in);
      case ROTATION -> ExpRotation.deal(dealing, in);
      case PACKED_SERIES -> PackedSeries.deal(dealing, in);
      case TO_BINARY -> Conversion.dealToBinary(dealing, in);
      case FROM_BINARY -> Conversion.dealFromBinary(dealing, in);
      case PERMUTE -> HiddenPermutation.deal(dealing, in);
      case TOP_BITS_OF_PAIR -> TopBits.dealForPair(dealing, in);
      case TOP_BITS_OF_OPENED -> TopBits.dealForOpened(dealing, in);
    }
  }
}
