package io.crypten4j.core.keeper;

import org.jspecify.annotations.Nullable;

/**
 * One request failed by itself, and no other suffers: its input was refused, a value overflowed, a
 * handler threw, or some party does not serve its type. The cause is this party's own error, such
 * as an {@link io.crypten4j.core.OverflowException}. Another party's error stays with that party.
 */
public final class BadRequestException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final String party;

  BadRequestException(String party, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.party = party;
  }

  /** The party at which it failed. For an error that all parties got, the requester. */
  public String party() {
    return party;
  }
}
