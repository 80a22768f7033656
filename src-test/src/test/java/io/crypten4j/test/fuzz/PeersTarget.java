package io.crypten4j.test.fuzz;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.InMemoryNetwork;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.test.fuzz.AlteredMessages.Alteration;
import io.crypten4j.test.fuzz.AlteredMessages.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One of the lab's messages in a job is altered. Every member must then end, and the clinic with a
 * result or a documented error. An input of one byte names a job that runs as it is, and any longer
 * one seeds the choice of the job, the message and its change.
 */
final class PeersTarget implements Target {
  static final String DEALER = "dealer";

  private static final List<PeerJob> JOBS = List.of(PeerJob.values());

  private final Path folder;
  private final Map<PeerJob, Map<Kind, Integer>> counts = new EnumMap<>(PeerJob.class);

  PeersTarget(Path folder) {
    this.folder = folder;
  }

  @Override
  public List<byte[]> seeds() {
    return IntStream.range(0, JOBS.size()).mapToObj(job -> new byte[] {(byte) job}).toList();
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    if (input.length == 1 && input[0] >= 0 && input[0] < JOBS.size()) {
      return !counts(JOBS.get(input[0])).isEmpty();
    }
    SplittableRandom random = new SplittableRandom(Arrays.hashCode(input));
    PeerJob job = Edits.any(JOBS, random);
    Kind kind =
        job.withWords ? Edits.any(List.copyOf(counts(job).keySet()), random) : Kind.ANNOUNCEMENT;
    return ends(job, new Alteration(kind, random.nextInt(counts(job).get(kind)), random));
  }

  /** How many messages of each kind the lab sends. */
  Map<Kind, Integer> counts(PeerJob job) throws IOException {
    if (!counts.containsKey(job)) {
      Checks.require(ends(job, null), job + " succeeds as it is");
    }
    return counts.get(job);
  }

  /** Whether the clinic gets to the end of its program. */
  boolean ends(PeerJob job, @Nullable Alteration alteration) throws IOException {
    Path own = Files.createTempDirectory(folder, "job");
    List<Communicator> members =
        InMemoryNetwork.connect(
            job.protocol.hasDealer() ? List.of("clinic", "lab", DEALER) : List.of("clinic", "lab"));
    AlteredMessages lab = new AlteredMessages(members.get(1), alteration);
    List<CompletableFuture<Void>> others =
        new ArrayList<>(List.of(start(() -> play(job, lab, own))));
    members.stream().skip(2).forEach(dealer -> others.add(start(() -> Dealer.serve(dealer))));
    try {
      return Checks.refusable(() -> play(job, members.get(0), own));
    } catch (PeerException | OverflowException e) {
      return false;
    } finally {
      others.forEach(other -> other.exceptionally(itsOwnBusiness -> null).join());
      counts.putIfAbsent(job, lab.counts());
      Inputs.delete(own);
    }
  }

  private static CompletableFuture<Void> start(Runnable member) {
    return CompletableFuture.runAsync(member, work -> new Thread(work).start());
  }

  private static void play(PeerJob job, Communicator member, Path folder) {
    Session mpc = Session.over(member, Settings.defaults().withProtocol(job.protocol));
    try {
      job.program.accept(mpc, folder);
      mpc.close();
    } finally {
      mpc.abort();
    }
  }
}
