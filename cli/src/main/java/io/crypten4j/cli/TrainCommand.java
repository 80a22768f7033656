package io.crypten4j.cli;

import io.crypten4j.cli.internal.ClusterOptions;
import io.crypten4j.cli.internal.ExitStatus;
import io.crypten4j.cli.internal.LocalMembers;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.data.JointTraining;
import io.crypten4j.data.Summary;
import io.crypten4j.data.Table;
import io.crypten4j.data.TrainingOptions;
import io.crypten4j.data.TrainingResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code crypten train}: all members on this machine, or one member of a cluster. */
@Command(
    name = "train",
    sortOptions = false,
    customSynopsis = {
      "crypten train --data NAME=FILE --data NAME=FILE... --id COLUMN",
      "                     --label COLUMN --out DIR [OPTION]..."
    },
    description =
        "Train one model on several owners' columns of the same rows, and reveal only its score.")
final class TrainCommand implements Callable<Integer> {
  @Mixin TrainFlags flags = new TrainFlags();

  @Option(
      names = "--protocol",
      paramLabel = "NAME",
      description = "One of ${COMPLETION-CANDIDATES} (default: dealer). simulate is never private.")
  Protocol protocol = Protocol.DEALER;

  @Mixin ClusterOptions member = new ClusterOptions();

  /** The parent reports the result, and the first party the progress. */
  @Option(names = "--child", hidden = true)
  boolean child;

  @Override
  public Integer call() {
    if (member.isMember()) {
      return runMember();
    }
    int status = runAll();
    if (status == ExitStatus.OK) {
      report(Summary.readFrom(flags.out()));
    }
    return status;
  }

  /** Runs every member here, and leaves the results in the folder. */
  int runAll() {
    TrainingOptions options = flags.options();
    Map<String, Path> files = flags.files();
    if (files.size() < 2) {
      throw new IllegalArgumentException(
          "train needs --data NAME=FILE for two or more owners, or --cluster FILE --as NAME");
    }
    List<String> parties = List.copyOf(files.keySet());
    String dealer = "dealer";
    while (parties.contains(dealer)) {
      dealer += "_";
    }
    // Made in any case, since it checks that the names can name folders.
    LoopbackCluster cluster = LoopbackCluster.create(parties, dealer);
    requireWritable(flags.out());
    if (protocol == Protocol.SIMULATE) {
      simulate(files, options);
      return ExitStatus.OK;
    }
    return LocalMembers.run(
        cluster,
        Crypten.class,
        name -> {
          List<String> arguments =
              new ArrayList<>(List.of("train", "--child", "--protocol=" + protocol));
          arguments.addAll(member.forwarded());
          if (parties.contains(name)) {
            arguments.addAll(flags.forOwner(name));
          }
          return arguments;
        });
  }

  private void simulate(Map<String, Path> files, TrainingOptions options) {
    System.err.println("note: simulate computes in the clear, in one process; nothing is private");
    try (Progress progress = new Progress(true)) {
      Session.local(
          List.copyOf(files.keySet()),
          Settings.defaults().withProtocol(protocol),
          mpc ->
              JointTraining.train(
                      mpc,
                      party ->
                          Table.read(Objects.requireNonNull(files.get(party.name())), flags.id()),
                      options,
                      progress)
                  .writeTo(flags.out()));
    }
  }

  private int runMember() {
    if (protocol == Protocol.SIMULATE) {
      throw new IllegalArgumentException(
          "--protocol simulate runs in one process; leave out --cluster");
    }
    MemberKey key = member.key();
    if (member.cluster().member(key.name()).dealer()) {
      serveOneJob(key);
      return ExitStatus.OK;
    }
    TrainingOptions options = flags.options();
    Path file = ownFile();
    Path out = flags.out();
    requireWritable(out);
    Table table;
    try {
      table = Table.read(file, flags.id());
    } catch (IllegalArgumentException e) {
      int status = ExitStatus.report(e);
      tellTheOthers(key);
      return status;
    }
    TrainingResult result;
    boolean showsProgress = !child || member.cluster().parties().get(0).equals(key.name());
    try (Session mpc = connect(key);
        Progress progress = new Progress(showsProgress)) {
      result = JointTraining.train(mpc, self -> table, options, progress);
    }
    result.writeTo(out);
    if (!child) {
      report(result.summary());
    }
    return ExitStatus.OK;
  }

  @SuppressWarnings("UnusedException") // The cancellation is only how the time-out arrives.
  private void serveOneJob(MemberKey key) {
    Duration patience = member.network().connectTimeout();
    try (Dealer dealer = Dealer.listen(member.cluster(), key, member.network())) {
      // Closing only stops the listening: a job that has begun runs on.
      CompletableFuture.delayedExecutor(patience.toMillis(), TimeUnit.MILLISECONDS)
          .execute(dealer::close);
      dealer.serveOne();
    } catch (CancellationException e) {
      List<String> parties = member.cluster().parties();
      throw new PeerException(
          parties.get(0),
          String.join(" and ", parties)
              + " did not all connect within "
              + patience.toMillis() / 1000.0
              + " s; see --timeout");
    }
  }

  /**
   * The other owners' entries are allowed, so that all can share one command line, but not read.
   */
  private Path ownFile() {
    Map<String, Path> files = flags.files();
    for (String name : files.keySet()) {
      if (!member.cluster().parties().contains(name)) {
        throw new IllegalArgumentException(
            "--data names "
                + name
                + ", but the cluster's parties are "
                + member.cluster().parties());
      }
    }
    Path file = files.get(member.name());
    if (file == null) {
      throw new IllegalArgumentException(
          "train needs --data " + member.name() + "=FILE, this member's table");
    }
    return file;
  }

  private Session connect(MemberKey key) {
    if (!child) {
      System.err.println("waiting for the other members of job '" + member.jobId() + "'");
    }
    Settings settings = Settings.defaults().withProtocol(protocol).withNetwork(member.network());
    return Session.connect(member.cluster(), key, member.jobId(), settings);
  }

  /** They would otherwise wait for this member until their time-out. */
  private void tellTheOthers(MemberKey key) {
    if (!child) {
      System.err.println(
          "the other members will be told that this one failed, but not why; Ctrl-C skips that");
    }
    try (Session mpc = connect(key)) {
      mpc.abort();
    } catch (PeerException e) {
      // They have gone or never came, and the bad file is the error that counts.
    }
  }

  /** Found out now, and not after the training. */
  private static void requireWritable(Path folder) {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.delete(Files.createTempFile(folder, ".", ".tmp"));
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "--out is " + folder + "; expected a folder that can be made and written to", e);
    }
  }

  private void report(Summary summary) {
    System.out.println(summary.score());
    System.out.printf(
        Locale.ROOT,
        "%d rows, %d epochs, %d rounds, %.1f MB between the parties, %.1f s; results are in %s%n",
        summary.rows(),
        summary.epochs(),
        summary.rounds(),
        summary.bytes() / 1e6,
        summary.seconds(),
        flags.out());
  }
}
