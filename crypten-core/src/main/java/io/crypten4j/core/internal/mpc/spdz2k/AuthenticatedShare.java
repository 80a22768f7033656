package io.crypten4j.core.internal.mpc.spdz2k;

import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.Share;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A vector of numbers with tags. */
final class AuthenticatedShare extends Share {
  private @Nullable Supplier<Slot<TaggedNumbers>> plan;
  private @Nullable Slot<TaggedNumbers> slot;
  private @Nullable Opening opening;
  private @Nullable OpenedOperand joined;

  /** The shares are planned only if something asks for them. */
  AuthenticatedShare(
      long id, int length, Supplier<Slot<TaggedNumbers>> plan, @Nullable BitShare bits) {
    super(id, length, bits);
    this.plan = plan;
  }

  static Slot<TaggedNumbers> slot(Share share) {
    AuthenticatedShare x = (AuthenticatedShare) share;
    if (x.slot == null) {
      x.slot = Objects.requireNonNull(x.plan).get();
      x.plan = null;
    }
    return x.slot;
  }

  /** A vector is opened once. Using that form again discloses nothing new. */
  Opening opening(Supplier<Opening> fresh) {
    if (opening == null) {
      opening = fresh.get();
    }
    return opening;
  }

  boolean isOpen() {
    return opening != null || joined != null;
  }

  @Nullable OpenedOperand joined() {
    return joined;
  }

  void remember(OpenedOperand ofPieces) {
    joined = ofPieces;
  }
}
