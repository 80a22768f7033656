package io.crypten4j.cli;

import io.crypten4j.cli.spi.ClusterOptions;
import io.crypten4j.cli.spi.CommandAudit;
import io.crypten4j.cli.spi.ExitStatus;
import io.crypten4j.cli.spi.LocalMembers;
import io.crypten4j.cli.spi.PartyRun;
import io.crypten4j.cli.spi.ProtocolOptions;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.core.Party;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.audit.Audit;
import io.crypten4j.data.Table;
import io.crypten4j.data.spi.ResultFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;

/** Runs a program on owners' tables: all members on this machine, or one member of a cluster. */
final class TableJob {
  /** What each party runs. */
  interface Program {
    void run(Session mpc, Function<Party, Table> tables, Progress progress);
  }

  @Mixin ProtocolOptions chosenProtocol = new ProtocolOptions();

  @Mixin ClusterOptions member = new ClusterOptions();
  @Mixin CommandAudit audit = new CommandAudit();

  /** The parent reports the result, and the first party the progress. */
  final boolean child = LocalMembers.isChild();

  private Optional<ResultFolder> out = Optional.empty();

  /** Gives the exit status. After a success, the report runs once, unless this is a dealer. */
  int run(TableFlags flags, Program program, Runnable report) {
    Supplier<Function<String, Table>> byId =
        () -> {
          String id = flags.id().get(0);
          return party -> withRows(flags, party, id);
        };
    return run(flags, byId, program, report);
  }

  /**
   * The reader takes an owner's name. It is asked for late, since a dealer lacks the flags that it
   * needs.
   */
  int run(
      TableFlags flags,
      Supplier<Function<String, Table>> reader,
      Program program,
      Runnable report) {
    if (!member.isMember()) {
      return runAll(flags, reader.get(), program, report);
    }
    if (chosenProtocol.protocol() == Protocol.SIMULATE) {
      throw new IllegalArgumentException(
          "--protocol simulate runs in one process; leave out --cluster");
    }
    if (member.cluster().member(member.name()).isDealer()) {
      Audit kept = audit.start(member.name(), member.cluster());
      member.dealOneJob(chosenProtocol.settings().withNetwork(member.network()).withAudit(kept));
      return ExitStatus.OK;
    }
    return runParty(flags, reader, program, child ? () -> {} : report);
  }

  /** The folder of {@code --out}, at a party that writes to it. */
  ResultFolder out() {
    return out.orElseThrow();
  }

  private void check(TableFlags flags, List<String> parties, List<String> runningHere) {
    flags.checkEncodings(parties);
    flags.check(parties, runningHere);
    List<Path> inputs = new ArrayList<>(flags.files().values());
    inputs.addAll(member.files());
    out = flags.openOut(parties, runningHere, inputs);
  }

  @SuppressWarnings("try")
  private int runAll(
      TableFlags flags, Function<String, Table> read, Program program, Runnable report) {
    List<String> parties = flags.localParties();
    if (parties.size() < 2) {
      throw new IllegalArgumentException(
          flags.command
              + " needs --data NAME=FILE for two or more owners, or --cluster FILE --as NAME");
    }
    // Made in any case, since it checks that the names can name folders.
    LoopbackCluster cluster = chosenProtocol.localCluster(parties);
    check(flags, parties, parties);
    try (ResultFolder.Lock lock = OutFolder.lockForAll(out(), cluster.cluster(), member.jobId())) {
      int status =
          chosenProtocol.protocol() == Protocol.SIMULATE
              ? simulate(flags, parties, read, program)
              : runChildren(flags, parties, cluster);
      if (status == ExitStatus.OK) {
        report.run();
      }
      return status;
    }
  }

  private int simulate(
      TableFlags flags, List<String> parties, Function<String, Table> read, Program program) {
    System.err.println("note: simulate computes in the clear, in one process; nothing is private");
    Settings settings = chosenProtocol.settings().withAudit(audit.start(parties.get(0)));
    parties.forEach(party -> audit.inputs(flags.inputsOf(party)));
    Function<Party, Table> tables = party -> read.apply(party.name());
    try (Progress progress = new Progress(true)) {
      Session.local(parties, settings, mpc -> program.run(mpc, tables, progress));
    }
    return ExitStatus.OK;
  }

  private int runChildren(TableFlags flags, List<String> parties, LoopbackCluster cluster) {
    List<String> ofAudit = audit.delegate();
    return LocalMembers.run(
        cluster,
        Crypten.class,
        name -> {
          List<String> arguments = new ArrayList<>(List.of(flags.command));
          arguments.addAll(ofAudit);
          arguments.addAll(member.forwarded());
          arguments.addAll(chosenProtocol.forwarded());
          if (parties.contains(name)) {
            arguments.addAll(flags.forOwner(name));
          }
          return arguments;
        });
  }

  @SuppressWarnings("try")
  private int runParty(
      TableFlags flags,
      Supplier<Function<String, Table>> reader,
      Program program,
      Runnable report) {
    PartyRun party = new PartyRun(member, chosenProtocol.settings().withNetwork(member.network()));
    List<String> parties = member.cluster().parties();
    String name = member.name();
    Optional<Supplier<Table>> read;
    try {
      party.keep(audit);
      read = ownTable(flags, reader);
      check(flags, parties, List.of(name));
      audit.inputs(flags.inputsOf(name));
    } catch (IllegalArgumentException e) {
      return party.refuseFlag(e);
    }
    // Nobody is told of a refusal here, since the members that listen may be the other run's.
    try (ResultFolder.Lock lock = out.map(own -> OutFolder.lockAs(own, member)).orElse(() -> {})) {
      Optional<Table> table;
      try {
        table = read.map(Supplier::get);
      } catch (IllegalArgumentException e) {
        return party.refuseFile(e);
      }
      if (!child) {
        System.err.println("waiting for the other members of job '" + member.jobId() + "'");
      }
      try (Progress progress = new Progress(!child || parties.get(0).equals(name))) {
        party.run(
            mpc -> program.run(mpc, self -> table.orElseThrow(() -> flags.noFile(name)), progress));
      }
      report.run();
      return ExitStatus.OK;
    }
  }

  /**
   * The other owners' entries are allowed, so that all can share one command line, but not read.
   */
  private Optional<Supplier<Table>> ownTable(
      TableFlags flags, Supplier<Function<String, Table>> reader) {
    Map<String, Path> files = flags.files();
    for (String name : files.keySet()) {
      TableFlags.requireParty("--data", name, member.cluster().parties());
    }
    if (!files.containsKey(member.name()) && !flags.needsFile(member.name())) {
      return Optional.empty();
    }
    Function<String, Table> read = reader.get();
    if (!files.containsKey(member.name())) {
      throw flags.noFile(member.name());
    }
    return Optional.of(() -> read.apply(member.name()));
  }

  /** Refused before the job starts, and so before anything is disclosed. */
  private static Table withRows(TableFlags flags, String party, String id) {
    Table table = flags.read(party, id);
    if (table.rows() == 0) {
      throw new IllegalArgumentException(
          flags.file(party) + ": no rows of data follow the column names");
    }
    return table;
  }
}
