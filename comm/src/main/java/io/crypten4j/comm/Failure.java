package io.crypten4j.comm;

/** Why a job ended. Each waiter gets an exception of its own, and so its own stack. */
record Failure(String culprit, String message) {
  static Failure aborted(String by, String reason) {
    return new Failure(by, by + " stopped the job: " + reason);
  }

  static Failure left(String peer, String waiter) {
    return new Failure(peer, peer + " left the job while " + waiter + " still waited for it");
  }

  static Failure interrupted(String waiter) {
    return aborted(waiter, "it was interrupted");
  }

  static Failure unexpected(String peer, String sent, String receiver, String expected) {
    return new Failure(
        peer,
        "%s sent %s where %s expected %s; all members must run the same program"
            .formatted(peer, sent, receiver, expected));
  }

  static String words(int count) {
    return count == 1 ? "1 word" : count + " words";
  }

  static String control(int bytes) {
    return "a control message of " + bytes + " bytes";
  }

  static String controlUpTo(int bytes) {
    return "a control message of at most " + bytes + " bytes";
  }

  PeerException toException() {
    return new PeerException(culprit, message);
  }
}
