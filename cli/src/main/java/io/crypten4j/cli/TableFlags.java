package io.crypten4j.cli;

import io.crypten4j.data.Table;
import io.crypten4j.data.spi.ResultFolder;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of a command on owners' tables. Picocli requires none, since the dealer needs none. */
abstract class TableFlags {
  private static final String EVERY_OWNER = "";

  final String command;

  @Option(
      names = "--data",
      paramLabel = "NAME=FILE",
      description =
          "An owner and its table: CSV, .csv.gz, .xlsx or Parquet. Repeat for each owner.")
  List<String> data = new ArrayList<>();

  @Option(
      names = "--id",
      paramLabel = "COLUMN",
      description = "The column that identifies a row in every file. Repeat for a key of several.")
  List<String> id = new ArrayList<>();

  @Option(
      names = "--exact-ids",
      description =
          "Compare ids as they are written, so that 007 is not 7, a1 is not A1, and NULL is an id."
              + " Every party must give it.")
  boolean exactIds;

  @Option(
      names = "--encoding",
      paramLabel = "[NAME=]CHARSET",
      description =
          "The encoding of that owner's file, or of every file, such as GBK (default: detected).")
  List<String> encodings = new ArrayList<>();

  @Option(names = "--out", paramLabel = "DIR", description = "The folder for the results.")
  @Nullable Path out;

  TableFlags(String command) {
    this.command = command;
  }

  /** Refuses what is wrong with the flags, before any work is done. */
  abstract void check(List<String> parties, List<String> runningHere);

  /**
   * Opens {@code --out}, unless no party here writes to it, and refuses a result that would take an
   * input's place.
   */
  abstract Optional<ResultFolder> openOut(
      List<String> parties, List<String> runningHere, List<Path> inputs);

  /** Adds the command's own flags to those of an owner's process. */
  abstract void forward(List<String> arguments);

  /** The flags that only the first owner's process gets. */
  List<String> forFirstOwner() {
    return List.of();
  }

  /** Each owner's file, in the order given. */
  final Map<String, Path> files() {
    Map<String, Path> files = new LinkedHashMap<>();
    for (String entry : data) {
      int equals = entry.indexOf('=');
      if (equals < 1 || equals == entry.length() - 1) {
        throw new IllegalArgumentException(
            "--data is '" + entry + "'; expected NAME=FILE, such as clinic=clinic.csv");
      }
      String name = entry.substring(0, equals);
      if (files.put(name, Path.of(entry.substring(equals + 1))) != null) {
        throw new IllegalArgumentException(
            "--data names " + name + " twice; each owner has one file");
      }
    }
    return files;
  }

  /** The files that a party reads, by their names in its audit record. */
  Map<String, Path> inputsOf(String party) {
    Path file = files().get(party);
    return file == null ? Map.of() : Map.of("table of " + party, file);
  }

  /** The parties of a run on this machine. */
  List<String> localParties() {
    return List.copyOf(files().keySet());
  }

  /** Whether the party must give a file before the job starts. */
  boolean needsFile(String party) {
    return true;
  }

  final Path file(String party) {
    Path file = files().get(party);
    if (file == null) {
      throw noFile(party);
    }
    return file;
  }

  final IllegalArgumentException noFile(String party) {
    return new IllegalArgumentException(
        command + " needs --data " + party + "=FILE, this member's table");
  }

  final List<String> id() {
    return required(id.isEmpty() ? null : id, "--id COLUMN");
  }

  /** Reads an owner's file, whose header has this column. */
  final Table read(String party, String knownColumn) {
    Map<String, Charset> given = encodings();
    Charset encoding = given.getOrDefault(party, given.get(EVERY_OWNER));
    return encoding == null
        ? Table.read(file(party), knownColumn)
        : Table.read(file(party), knownColumn, encoding);
  }

  /** Refuses an unknown encoding, or one for an owner that is no party. */
  final void checkEncodings(List<String> parties) {
    for (String name : encodings().keySet()) {
      if (!name.equals(EVERY_OWNER)) {
        requireParty("--encoding", name, parties);
      }
    }
  }

  private Map<String, Charset> encodings() {
    Map<String, Charset> given = new LinkedHashMap<>();
    for (String entry : encodings) {
      int equals = entry.indexOf('=');
      String name = equals < 0 ? EVERY_OWNER : entry.substring(0, equals);
      if (given.put(name, charset(entry.substring(equals + 1))) != null) {
        throw new IllegalArgumentException(
            "--encoding is given twice for the same file; give NAME=CHARSET once for each owner");
      }
    }
    return given;
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "--encoding is '" + name + "'; expected one such as UTF-8, windows-1251 or GBK", e);
    }
  }

  final Path out() {
    return required(out, "--out DIR");
  }

  /** These flags as one owner's process gets them: with no other owner's file. */
  List<String> forOwner(String name) {
    List<String> arguments = new ArrayList<>();
    Path file = files().get(name);
    add(arguments, "--data", file == null ? null : name + "=" + file);
    id.forEach(column -> add(arguments, "--id", column));
    if (exactIds) {
      arguments.add("--exact-ids");
    }
    encodings.forEach(entry -> add(arguments, "--encoding", entry));
    add(arguments, "--out", out);
    forward(arguments);
    if (name.equals(files().keySet().iterator().next())) {
      arguments.addAll(forFirstOwner());
    }
    return arguments;
  }

  final <T> T required(@Nullable T value, String flag) {
    if (value == null) {
      throw new IllegalArgumentException(
          command + " needs " + flag + "; see 'crypten " + command + " --help'");
    }
    return value;
  }

  static void requireParty(String flag, String name, List<String> parties) {
    if (!parties.contains(name)) {
      throw new IllegalArgumentException(
          flag + " names " + name + ", but the parties are " + String.join(", ", parties));
    }
  }

  static void add(List<String> arguments, String flag, @Nullable Object value) {
    if (value != null) {
      arguments.add(flag + "=" + value);
    }
  }
}
