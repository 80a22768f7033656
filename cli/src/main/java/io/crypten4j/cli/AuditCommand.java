package io.crypten4j.cli;

import io.crypten4j.cli.spi.AuditPlaces;
import io.crypten4j.comm.spi.FileErrors;
import io.crypten4j.core.audit.AuditKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code crypten audit}: lists the audit records, and shows which files a run has used. */
@Command(
    name = "audit",
    sortOptions = false,
    description = "List the audit records, or check that a run used a file.")
final class AuditCommand implements Runnable {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "RECORD",
      description = "A record. Without one, all are listed, the newest last.")
  @Nullable Path record;

  @Parameters(
      index = "1..*",
      paramLabel = "FILE",
      description =
          "Files that must be among its inputs, byte for byte. Without any, the record is shown.")
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--reveal-key",
      description =
          "Print this record's own key, with which anyone can check its inputs, or test guesses of them.")
  boolean revealKey;

  @Mixin AuditPlaces places = new AuditPlaces();

  @Override
  public void run() {
    if (record == null && revealKey) {
      throw new IllegalArgumentException("--reveal-key needs a RECORD");
    } else if (record == null) {
      list(places.folder());
    } else if (files.isEmpty() && !revealKey) {
      AuditView.of(record).forEach(System.out::println);
    } else {
      check(record, AuditKey.read(places.key()));
    }
  }

  private static void list(Path folder) {
    try (Stream<Path> all = Files.list(folder)) {
      all.filter(file -> file.toString().endsWith(".jsonl")).sorted().forEach(System.out::println);
    } catch (IOException e) {
      throw FileErrors.cannot("list the audit records in", folder, e);
    }
  }

  private void check(Path checked, AuditKey key) {
    List<String> unknown = new ArrayList<>();
    for (Path file : files) {
      List<String> names = key.inputNames(checked, file);
      names.forEach(name -> System.out.println(file + " is the input '" + name + "'"));
      if (names.isEmpty()) {
        unknown.add(file.toString());
      }
    }
    if (!unknown.isEmpty()) {
      throw new IllegalArgumentException(
          "no input of that run had the bytes of " + String.join(" or ", unknown));
    }
    if (revealKey) {
      System.out.println(key.revealKeyOf(checked));
    }
  }
}
