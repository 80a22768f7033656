package io.crypten4j.cli;

import io.crypten4j.data.TrainingOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that describe a training. Picocli requires none, since the dealer needs none. */
final class TrainFlags {
  @Option(
      names = "--data",
      paramLabel = "NAME=FILE",
      description = "An owner and its CSV file. Repeat for each owner.")
  List<String> data = new ArrayList<>();

  @Option(
      names = "--id",
      paramLabel = "COLUMN",
      description = "The column that identifies a row in every file.")
  @Nullable String id;

  @Option(
      names = "--label",
      paramLabel = "COLUMN",
      description = "The column to predict, which one file holds.")
  @Nullable String label;

  @Option(
      names = "--hidden",
      paramLabel = "N",
      split = ",",
      description = "Sizes of the hidden layers, or 0 for a linear model (default: 32).")
  List<Integer> hidden = new ArrayList<>();

  @Option(
      names = "--epochs",
      paramLabel = "N",
      description = "Passes over the training rows (default: 8 to 100, fewer for more rows).")
  @Nullable Integer epochs;

  @Option(
      names = "--holdout",
      paramLabel = "SHARE",
      description = "The share of rows to score on (default: 0.2).")
  @Nullable Double holdout;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Fixes the held-out rows and the batches, never masks (default: 0).")
  @Nullable Long seed;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The folder for summary.json and each owner's preprocessing.")
  @Nullable Path out;

  /** Each owner's file, in the order given. */
  Map<String, Path> files() {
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

  String id() {
    return required(id, "--id COLUMN");
  }

  Path out() {
    return required(out, "--out DIR");
  }

  TrainingOptions options() {
    TrainingOptions options = TrainingOptions.of(id(), required(label, "--label COLUMN"));
    if (!hidden.isEmpty()) {
      options = options.withHidden(hidden.equals(List.of(0)) ? List.of() : hidden);
    }
    options = epochs == null ? options : options.withEpochs(epochs);
    options = holdout == null ? options : options.withHoldout(holdout);
    return seed == null ? options : options.withSeed(seed);
  }

  /** These flags as one owner's process gets them: with no other owner's file. */
  List<String> forOwner(String name) {
    List<String> arguments = new ArrayList<>();
    add(arguments, "--data", name + "=" + files().get(name));
    add(arguments, "--id", id);
    add(arguments, "--label", label);
    hidden.forEach(size -> add(arguments, "--hidden", size));
    add(arguments, "--epochs", epochs);
    add(arguments, "--holdout", holdout);
    add(arguments, "--seed", seed);
    add(arguments, "--out", out);
    return arguments;
  }

  private static void add(List<String> arguments, String flag, @Nullable Object value) {
    if (value != null) {
      arguments.add(flag + "=" + value);
    }
  }

  private static <T> T required(@Nullable T value, String flag) {
    if (value == null) {
      throw new IllegalArgumentException("train needs " + flag + "; see 'crypten train --help'");
    }
    return value;
  }
}
