package io.crypten4j.core.internal.protocol.dealer;

import com.google.protobuf.InvalidProtocolBufferException;
import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Link;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.internal.engine.DealerLine;
import io.crypten4j.core.internal.random.Prg;
import io.crypten4j.core.internal.wire.Requests;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The dealer's side of one session: it answers the first party's requests, in order, to all. */
public final class DealerJob {
  private static final int MAX_BATCH_BYTES = 64 << 20;
  private static final long MAX_BACKLOG_BYTES = 2 << 20;
  private static final long WORDS_BETWEEN_CHECKS = 1 << 17;
  private static final long NANOS_BETWEEN_FLUSHES = 300_000;

  private final List<Link> parties;
  private long wordsSinceCheck;
  private long lastFlush = System.nanoTime();

  private DealerJob(List<Link> parties) {
    this.parties = parties;
  }

  public static void serve(Communicator communicator) {
    try (communicator) {
      List<Link> parties =
          communicator.members().stream()
              .filter(name -> !name.equals(communicator.name()))
              .map(communicator::link)
              .toList();
      try {
        new DealerJob(parties).run();
      } catch (PeerException e) {
        communicator.abort(String.valueOf(e.getMessage()));
        throw e;
      } catch (RuntimeException | Error e) {
        communicator.abort(
            e instanceof OutOfMemoryError
                ? "it ran out of memory"
                : "it could not answer a request");
        throw e;
      }
    }
  }

  private void run() {
    List<Prg> prgs = new ArrayList<>();
    for (Link party : parties) {
      byte[] key = Prg.freshKey();
      party.send(key);
      prgs.add(new Prg(key));
    }
    flush();
    Dealing dealing = new Dealing(prgs, this::send);
    for (Requests batch = receive(); !batch.getLast(); batch = receive()) {
      long[] digest = {DealerLine.digest(batch)};
      parties.forEach(party -> party.send(digest, 0, 1));
      for (Requests.Request request : batch.getRequestsList()) {
        long[] arguments = new long[request.getArgumentsCount()];
        Arrays.setAll(arguments, request::getArguments);
        Gadget.answer(request.getKind(), new Arguments.Reader(arguments), dealing);
        // Small answers travel together, but none waits long for company.
        if (System.nanoTime() - lastFlush > NANOS_BETWEEN_FLUSHES) {
          flush();
        }
      }
      flush();
    }
  }

  private Requests receive() {
    Link first = parties.get(0);
    try {
      return Requests.parseFrom(first.receive(MAX_BATCH_BYTES));
    } catch (InvalidProtocolBufferException e) {
      throw new PeerException(first.peer(), first.peer() + " sent malformed requests");
    }
  }

  private void send(int party, long[] words, int count) {
    parties.get(party).send(words, 0, count);
    wordsSinceCheck += count;
    if (wordsSinceCheck > WORDS_BETWEEN_CHECKS) {
      wordsSinceCheck = 0;
      // Everyone gets what is due before the dealer waits: the slow party may be waiting for them.
      flush();
      parties.forEach(link -> link.awaitBacklog(MAX_BACKLOG_BYTES));
    }
  }

  private void flush() {
    parties.forEach(Link::flush);
    lastFlush = System.nanoTime();
  }
}
