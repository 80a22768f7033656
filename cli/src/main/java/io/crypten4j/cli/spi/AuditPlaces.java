package io.crypten4j.cli.spi;

import io.crypten4j.comm.spi.FileDraft;
import io.crypten4j.comm.spi.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The picocli mixin that says where a command's audit records and their key are kept. */
public final class AuditPlaces {
  private static final String RECORDS = "audit";
  private static final String KEY = "audit.key";

  @Option(
      names = "--audit",
      paramLabel = "DIR",
      description = "The folder of audit records (default: ~/.local/state/crypten4j/audit).")
  @Nullable Path folder;

  @Option(
      names = "--audit-key",
      paramLabel = "FILE",
      description =
          "The secret that keys their hashes (default: ~/.local/state/crypten4j/audit.key).")
  @Nullable Path key;

  /** The folder of the records. */
  public Path folder() {
    return folder != null ? folder : stateFolder().resolve(RECORDS);
  }

  /** The key's file. */
  public Path key() {
    return key != null ? key : stateFolder().resolve(KEY);
  }

  /**
   * Settles both places. A container may have no home to write to, and must still leave a record:
   * that goes to the results, or else to a temporary folder.
   */
  void settle(Optional<Path> results) {
    Path state = stateFolder();
    if ((folder != null && (key != null || Files.exists(key())))
        || (state.isAbsolute() && isUsable(state))) {
      return;
    }
    Path other = results.filter(AuditPlaces::isUsable).orElseGet(AuditPlaces::temporaryFolder);
    folder = Objects.requireNonNullElse(folder, other.resolve(RECORDS));
    key = Objects.requireNonNullElse(key, other.resolve(KEY));
    System.err.printf(
        "note: cannot write to %s, so the audit records go to %s, and their secret key is %s; choose other places with --audit and --audit-key%n",
        state, folder, key);
  }

  /** Both places, for the children of {@link LocalMembers}. */
  List<String> forwarded() {
    return List.of("--audit=" + folder(), "--audit-key=" + key());
  }

  /** Relative only for a user without a home. */
  private static Path stateFolder() {
    Path home =
        absolute(System.getenv("HOME"))
            .or(() -> absolute(System.getProperty("user.home")))
            .orElse(Path.of("~"));
    return absolute(System.getenv("XDG_STATE_HOME"))
        .orElse(home.resolve(".local").resolve("state"))
        .resolve("crypten4j");
  }

  private static Optional<Path> absolute(@Nullable String name) {
    try {
      return Optional.ofNullable(name).map(Path::of).filter(Path::isAbsolute);
    } catch (InvalidPathException e) {
      // Without a locale, as under cron, the JVM can name no folder beyond ASCII.
      return Optional.empty();
    }
  }

  private static boolean isUsable(Path folder) {
    try {
      FileDraft.createFolders(folder);
      return Files.isWritable(folder);
    } catch (IOException e) {
      return false;
    }
  }

  private static Path temporaryFolder() {
    try {
      return Files.createTempDirectory("crypten4j-audit-");
    } catch (IOException e) {
      throw FileErrors.cannot(
          "keep audit records in", Path.of(System.getProperty("java.io.tmpdir")), e);
    }
  }
}
