package io.crypten4j.comm.internal.failure;

import io.crypten4j.comm.DisagreementException;
import io.crypten4j.comm.PeerException;

/** Why a job ended. Each waiter gets an exception of its own, and so its own stack. */
public record Failure(String culprit, String message, boolean disagreement) {
  private static final int MAX_TEXT_LENGTH = 1000;

  public Failure(String culprit, String message) {
    this(culprit, message, false);
  }

  public static Failure aborted(String by, String reason) {
    return new Failure(by, by + " stopped the job: " + reason);
  }

  public static Failure withdrew(String peer) {
    return new Failure(peer, aborted(peer, "it could not start").message(), true);
  }

  public static Failure left(String peer, String waiter) {
    return new Failure(peer, peer + " left the job while " + waiter + " still waited for it");
  }

  public static Failure restarted(String peer, String other) {
    return new Failure(
        peer, other + " lost its connection to " + peer + ", which has started anew");
  }

  public static Failure interrupted(String waiter) {
    return aborted(waiter, "it was interrupted");
  }

  public static Failure closed(String name) {
    return new Failure(name, name + " has closed its connections");
  }

  public static Failure unexpected(String peer, String sent, String receiver, String expected) {
    return new Failure(
        peer,
        "%s sent %s where %s expected %s; all members must run the same program"
            .formatted(peer, sent, receiver, expected));
  }

  public static String words(int count) {
    return count == 1 ? "1 word" : count + " words";
  }

  public static String control(int bytes) {
    return "a control message of " + bytes + " bytes";
  }

  public static String controlUpTo(int bytes) {
    return "a control message of at most " + bytes + " bytes";
  }

  /** Makes a peer's text fit for one line of a terminal or log. */
  public static String printable(String text) {
    String line = text.length() > MAX_TEXT_LENGTH ? text.substring(0, MAX_TEXT_LENGTH) : text;
    return line.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", " ");
  }

  public PeerException toException() {
    return disagreement
        ? new DisagreementException(culprit, message)
        : new PeerException(culprit, message);
  }
}
