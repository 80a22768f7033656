package io.crypten4j.core.io;

import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.tensor.Context;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Lets all parties learn how each one's local work went, so that they fail or go on together. */
final class Outcomes {
  private Outcomes() {}

  /**
   * Runs the work here, and returns every party's public result, by rank. If any failed, it throws
   * its own error, and the others throw one that holds nothing of it.
   */
  static List<String> gather(Session session, String task, Supplier<String> work) {
    RuntimeException failure = null;
    String result = "";
    try {
      result = "+" + work.get();
    } catch (RuntimeException e) {
      failure = e;
    }
    byte[] own = result.getBytes(StandardCharsets.UTF_8);
    List<String> results = new ArrayList<>();
    try {
      for (Party party : session.parties()) {
        results.add(
            new String(
                Purpose.of(
                    "whether each party could " + task, () -> session.revealFrom(party, () -> own)),
                StandardCharsets.UTF_8));
      }
    } catch (RuntimeException e) {
      if (failure == null) {
        throw e;
      }
      failure.addSuppressed(e);
    }
    if (results.contains("")) {
      Context.of(session).transcript().failTogether();
    }
    if (failure != null) {
      throw failure;
    }
    if (results.contains("")) {
      String peer = session.party(results.indexOf("")).name();
      throw new PeerException(peer, peer + " could not " + task + "; its own error says why");
    }
    return results.stream().map(text -> text.substring(1)).toList();
  }
}
