package io.crypten4j.cli.spi;

import io.crypten4j.comm.Cluster;
import io.crypten4j.core.audit.Audit;
import io.crypten4j.core.audit.AuditKey;
import io.crypten4j.core.audit.AuditRecord;
import io.crypten4j.core.spi.audit.JobAudit;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;

/**
 * The picocli mixin of a command that leaves audit records. {@link Commands} ends them with the
 * exit status, and writes one for a command that was refused before it could.
 */
public final class CommandAudit {
  /** A larger file may be past its limit, and must then be refused without being read. */
  private static final long HASHED_AT_ONCE_BYTES = 1L << 30;

  @Mixin AuditPlaces places = new AuditPlaces();

  private final Thread onSignal = new Thread(this::interrupted, "crypten-audit");
  private final Map<String, Path> large = new LinkedHashMap<>();
  private @Nullable GivenFlags flags;
  private @Nullable Audit audit;
  private @Nullable AuditRecord first;
  private boolean delegated;
  private boolean skipped;
  private boolean told;

  /** The mixin of a command that is about to run, if it has one. */
  static Optional<CommandAudit> of(CommandLine command) {
    Optional<CommandAudit> found = find(command.getCommandSpec());
    found.ifPresent(mixin -> mixin.flags = new GivenFlags(command));
    return found;
  }

  private static Optional<CommandAudit> find(CommandSpec spec) {
    return spec.mixins().values().stream()
        .flatMap(
            mixin ->
                mixin.userObject() instanceof CommandAudit own
                    ? Stream.of(own)
                    : find(mixin).stream())
        .findFirst();
  }

  /**
   * Starts a member's record, and gives the audit for its settings. The first one takes the inputs.
   */
  public Audit start(String member) {
    try {
      if (audit == null) {
        audit = open();
        Runtime.getRuntime().addShutdownHook(onSignal);
      }
      AuditRecord record = audit.of(member);
      record.note("flags", Map.of("given", flags().shared()));
      first = Objects.requireNonNullElse(first, record);
      return audit;
    } catch (UncheckedIOException e) {
      throw refusal(e);
    }
  }

  /** The same for a member of a cluster, whose fingerprints it enters. */
  public Audit start(String member, Cluster cluster) {
    Audit started = start(member);
    JobAudit.enterMembers(Optional.of(started), member, cluster);
    return started;
  }

  /**
   * Hashes files that the command is about to read. Why one cannot be read is for its reader to
   * say.
   */
  public void inputs(Map<String, Path> files) {
    files.forEach(
        (name, file) -> {
          if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            Map<String, String> fields = new LinkedHashMap<>();
            fields.put("name", name);
            fields.put(
                "not_hashed",
                "it is missing or unreadable, or a pipe, which can be read only once");
            record().note("input", fields);
          } else if (file.toFile().length() > HASHED_AT_ONCE_BYTES) {
            large.put(name, file);
          } else {
            record().input(name, file);
          }
        });
  }

  /** Hashes the files that were too large for that, now that they have been read. */
  public void inputsAccepted() {
    large.forEach(record()::input);
    large.clear();
  }

  /** The record that was started first. */
  public AuditRecord record() {
    return Objects.requireNonNull(first);
  }

  /** Leaves the records to the children of {@link LocalMembers}, and gives their flags. */
  public List<String> delegate() {
    try {
      open().close();
    } catch (UncheckedIOException e) {
      throw refusal(e);
    }
    delegated = true;
    return places.forwarded();
  }

  /** For a use of the command that involves no other member. */
  public void skip() {
    skipped = true;
  }

  /** Says where the records are. After a success that is done in any case. */
  public void tell() {
    if (!told && !LocalMembers.isChild()) {
      boolean one = audit != null && audit.records().size() == 1;
      System.err.println(
          one
              ? "note: the audit record is " + record().file()
              : "note: each member's audit record is in " + places.folder());
    }
    told = true;
  }

  void finish(int status) {
    if (skipped) {
      return;
    }
    if (!delegated) {
      try {
        if (first == null) {
          start(flags().value("--as", String.class).orElse("local"));
        }
        note("exit", Map.of("status", status));
      } catch (IllegalArgumentException | UncheckedIOException e) {
        // The command has shown its error already, or lacks only this line.
        LoggerFactory.getLogger(CommandAudit.class).debug("the exit status is not recorded", e);
      } finally {
        close();
      }
    }
    if (status == ExitStatus.OK) {
      tell();
    }
  }

  private Audit open() {
    places.settle(flags().value("--out", Path.class));
    return Audit.open(
        places.folder(), AuditKey.readOrCreate(places.key()), flags().command().getCommandName());
  }

  /** The records stay open, since a server still finishes its batch. */
  private void interrupted() {
    try {
      note("interrupted", Map.of());
    } catch (IllegalStateException | UncheckedIOException e) {
      LoggerFactory.getLogger(CommandAudit.class).debug("the signal is not recorded", e);
    }
  }

  private void note(String event, Map<String, ?> fields) {
    Objects.requireNonNull(audit).records().forEach(record -> record.note(event, fields));
  }

  private void close() {
    if (audit != null) {
      audit.close();
      try {
        Runtime.getRuntime().removeShutdownHook(onSignal);
      } catch (IllegalStateException e) {
        // The JVM is exiting.
      }
    }
  }

  private GivenFlags flags() {
    return Objects.requireNonNull(flags);
  }

  private static IllegalArgumentException refusal(UncheckedIOException cause) {
    return new IllegalArgumentException(
        cause.getMessage() + "; --audit DIR and --audit-key FILE choose other places", cause);
  }
}
