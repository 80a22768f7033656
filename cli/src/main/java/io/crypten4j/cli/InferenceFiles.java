package io.crypten4j.cli;

import com.google.gson.GsonBuilder;
import io.crypten4j.core.Cost;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.io.Npy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The files that {@code crypten infer} and {@code crypten query} read and write. */
final class InferenceFiles {
  private static final int SUMMARY_VERSION = 1;
  private static final int MAX_NAME_LENGTH = 200;

  private InferenceFiles() {}

  /** Reads the values of {@code --input NAME=FILE}. */
  static Map<String, PlainTensor> read(List<String> inputs) {
    Map<String, PlainTensor> values = new LinkedHashMap<>();
    for (String input : inputs) {
      int split = input.indexOf('=');
      if (split < 1 || values.containsKey(input.substring(0, split))) {
        throw new IllegalArgumentException(
            "--input is '" + input + "'; expected NAME=FILE.npy, once for each name");
      }
      values.put(input.substring(0, split), Npy.read(Path.of(input.substring(split + 1))));
    }
    return values;
  }

  /** Returns the name of each output's file. */
  static Map<String, String> writeOutputs(Path folder, Map<String, PlainTensor> outputs) {
    Map<String, String> files = new LinkedHashMap<>();
    Set<String> taken = new HashSet<>();
    outputs.forEach(
        (name, values) -> {
          // The model's owner chose the names, so they must not be able to leave the folder.
          String stem =
              name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH))
                  .replaceAll("[^\\w.-]|^\\.", "_");
          while (stem.isEmpty() || !taken.add(stem.toLowerCase(Locale.ROOT))) {
            stem += "_";
          }
          files.put(name, stem + ".npy");
          Npy.write(values, folder.resolve(stem + ".npy"));
        });
    return files;
  }

  /** Writes the outputs and their summary. */
  static void write(Path folder, Map<String, PlainTensor> outputs, Cost cost) {
    Map<String, String> files = writeOutputs(folder, outputs);
    double seconds = (double) cost.elapsed().toMillis() / 1000;
    Map<String, Object> summary = new LinkedHashMap<>();
    summary.put("version", SUMMARY_VERSION);
    summary.put("outputs", files);
    summary.put("rounds", cost.rounds());
    summary.put("bytes", cost.bytes());
    summary.put("dealer_bytes", cost.dealerBytes());
    summary.put("seconds", seconds);
    try {
      Files.writeString(
          folder.resolve("summary.json"),
          new GsonBuilder().setPrettyPrinting().create().toJson(summary) + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(
          "cannot write " + folder.resolve("summary.json") + ": " + e.getMessage(), e);
    }
    System.out.printf(
        Locale.ROOT,
        "%d rounds, %.1f MB between the parties, %.1f s; wrote %s in %s%n",
        cost.rounds(),
        (double) cost.bytes() / 1e6,
        seconds,
        String.join(", ", files.values()),
        folder);
  }
}
