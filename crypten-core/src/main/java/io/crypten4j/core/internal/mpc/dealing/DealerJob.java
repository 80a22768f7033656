package io.crypten4j.core.internal.mpc.dealing;

import com.google.protobuf.InvalidProtocolBufferException;
import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Link;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.internal.engine.BackgroundRunner;
import io.crypten4j.core.internal.engine.DealerLine;
import io.crypten4j.core.internal.wire.Requests;
import io.crypten4j.core.spi.words.kernels.Devices;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** The dealer's side of one session: it answers the parties' requests, in order, to all. */
public final class DealerJob {
  private static final int MAX_BATCH_BYTES = 64 << 20;
  private static final int MAX_NAME_BYTES = 64;

  private final List<Link> parties;

  private DealerJob(List<Link> parties) {
    this.parties = parties;
  }

  /**
   * Returns false if the parties ended in order, but said that their job failed.
   *
   * @param schemes by the names that parties give
   */
  public static boolean serve(
      Communicator communicator, String device, Map<String, DealtScheme> schemes) {
    try (communicator) {
      List<Link> parties =
          communicator.members().stream()
              .filter(name -> !name.equals(communicator.name()))
              .map(communicator::link)
              .toList();
      try {
        DealerJob job = new DealerJob(parties);
        return job.run(job.agreed(schemes), Devices.kernel(device));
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

  /** Every party has its say, or one could have the dealer trust it with the others' masks. */
  private DealtScheme agreed(Map<String, DealtScheme> schemes) {
    DealtScheme agreed = null;
    for (Link party : parties) {
      DealtScheme named =
          schemes.get(new String(party.receive(MAX_NAME_BYTES), StandardCharsets.UTF_8));
      if (named == null || (agreed != null && !named.equals(agreed))) {
        throw new PeerException(
            party.peer(),
            party.peer()
                + " asked for a protocol that the dealer lacks, or that another party does not run");
      }
      agreed = named;
    }
    return Objects.requireNonNull(agreed);
  }

  private boolean run(DealtScheme scheme, RingKernel kernel) {
    Corrections corrections = Corrections.start(parties, kernel, scheme::dealer);
    List<Link> askers = scheme.allPartiesAsk() ? parties : parties.subList(0, 1);
    while (true) {
      List<Requests> batches = askers.stream().map(DealerJob::receive).toList();
      if (batches.stream().allMatch(Requests::getLast)) {
        return batches.stream().noneMatch(Requests::getFailed);
      }
      Requests batch = batches.get(0);
      if (!batches.stream().allMatch(other -> areAlike(batch, other))) {
        throw disagreement();
      }
      tell(DealerLine.digest(batch));
      for (int i = 0; i < batch.getRequestsCount(); i++) {
        if (batch.getAhead() && !scheme.allPartiesAsk()) {
          corrections.answerAhead(
              batch.getRequests(i).getKind(), words(batch.getRequests(i).getArgumentsList()));
          continue;
        }
        int index = i;
        corrections.answer(
            batch.getRequests(i).getKind(),
            words(batch.getRequests(i).getArgumentsList()),
            batches.stream().map(each -> words(each.getRequests(index).getOwnList())).toList());
      }
      corrections.flush();
    }
  }

  private static boolean areAlike(Requests a, Requests b) {
    return a.getLast() == b.getLast()
        && a.getRequestsCount() == b.getRequestsCount()
        && IntStream.range(0, a.getRequestsCount())
            .allMatch(
                i ->
                    a.getRequests(i).getKind() == b.getRequests(i).getKind()
                        && a.getRequests(i)
                            .getArgumentsList()
                            .equals(b.getRequests(i).getArgumentsList()));
  }

  /** The parties end the session themselves, since they can say where their programs differ. */
  private PeerException disagreement() {
    tell(DealerLine.DISAGREEMENT);
    parties.forEach(Link::flush);
    for (int window = 0; window <= BackgroundRunner.MAX_UNFINISHED_WINDOWS; window++) {
      parties.forEach(party -> party.receive(MAX_BATCH_BYTES));
    }
    return new PeerException(parties.get(0).peer(), DealerLine.DISAGREEMENT_MESSAGE);
  }

  private void tell(long word) {
    parties.forEach(party -> party.send(new long[] {word}, 0, 1));
  }

  private static long[] words(List<Long> numbers) {
    return numbers.stream().mapToLong(Long::longValue).toArray();
  }

  private static Requests receive(Link party) {
    try {
      return Requests.parseFrom(party.receive(MAX_BATCH_BYTES));
    } catch (InvalidProtocolBufferException e) {
      throw new PeerException(party.peer(), party.peer() + " sent malformed requests");
    }
  }
}
