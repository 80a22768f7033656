package io.crypten4j.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.GsonBuilder;
import io.crypten4j.core.Cost;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.io.Npy;
import io.crypten4j.core.io.NpyTexts;
import io.crypten4j.data.spi.ResultFolder;
import io.crypten4j.data.spi.Results;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.OnnxTexts;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** The files that {@code crypten infer}, {@code generate} and {@code query} read and write. */
final class InferenceFiles {
  private static final int SUMMARY_VERSION = 1;

  private InferenceFiles() {}

  /** The files of {@code --input NAME=FILE}. */
  static Map<String, Path> paths(List<String> inputs) {
    Map<String, Path> paths = new LinkedHashMap<>();
    for (String input : inputs) {
      int split = input.indexOf('=');
      if (split < 1 || paths.containsKey(input.substring(0, split))) {
        throw new IllegalArgumentException(
            "--input is '" + input + "'; expected NAME=FILE.npy, once for each name");
      }
      paths.put(input.substring(0, split), Path.of(input.substring(split + 1)));
    }
    return paths;
  }

  /** The same files, by their names in an audit record. */
  static Map<String, Path> named(List<String> inputs) {
    Map<String, Path> named = new LinkedHashMap<>();
    paths(inputs).forEach((name, file) -> named.put("input " + name, file));
    return named;
  }

  /** Reads their values. Some of a model's inputs may be texts. */
  static Map<String, PlainTensor> read(List<String> inputs, OnnxModel model) {
    Set<String> texts =
        model.inputs().stream()
            .filter(OnnxModel.Input::isText)
            .map(OnnxModel.Input::name)
            .collect(Collectors.toSet());
    return read(inputs, texts);
  }

  /** The same, given the names of the inputs that are texts. */
  static Map<String, PlainTensor> read(List<String> inputs, Collection<String> texts) {
    Map<String, PlainTensor> values = new LinkedHashMap<>();
    paths(inputs)
        .forEach(
            (name, file) ->
                values.put(
                    name,
                    texts.contains(name) ? OnnxTexts.input(NpyTexts.read(file)) : Npy.read(file)));
    return values;
  }

  /** Refuses outputs whose files would take an input's place. */
  static void requireRoom(ResultFolder folder, List<String> outputs) {
    folder.writing(
        OutputNames.files(outputs).values().stream().map(folder.path()::resolve).toList());
  }

  /** Returns the name of each output's file, given the names of the outputs that are texts. */
  static Map<String, String> draftOutputs(
      Results results, Path folder, Map<String, PlainTensor> outputs, List<String> texts) {
    Map<String, String> files = OutputNames.files(List.copyOf(outputs.keySet()));
    outputs.forEach(
        (name, values) -> {
          Path file = results.draft(folder.resolve(Objects.requireNonNull(files.get(name))));
          if (texts.contains(name)) {
            NpyTexts.write(OnnxTexts.output(values), file);
          } else {
            Npy.write(values, file);
          }
        });
    return files;
  }

  /** Writes the outputs and their summary, in the folder that this thread has locked. */
  static void write(Path path, Map<String, PlainTensor> outputs, List<String> texts, Cost cost) {
    ResultFolder folder = ResultFolder.open(path);
    Map<String, String> files = OutputNames.files(List.copyOf(outputs.keySet()));
    double seconds = (double) cost.elapsed().toMillis() / 1000;
    Map<String, Object> summary = new LinkedHashMap<>();
    summary.put("version", SUMMARY_VERSION);
    summary.put("outputs", files);
    summary.put("rounds", cost.rounds());
    summary.put("bytes", cost.bytes());
    summary.put("dealer_bytes", cost.dealerBytes());
    summary.put("seconds", seconds);
    Path summaryFile = folder.summaryOf("infer");
    String json = new GsonBuilder().setPrettyPrinting().create().toJson(summary) + "\n";
    try (Results results = folder.results(OutFolder::note)) {
      draftOutputs(results, folder.path(), outputs, texts);
      results.draft(summaryFile, out -> out.write(json.getBytes(UTF_8)));
      results.commit();
    }
    OutFolder.noteName(summaryFile);
    System.out.printf(
        Locale.ROOT,
        "%d rounds, %.1f MB between the parties, %.1f s; wrote %s in %s%n",
        cost.rounds(),
        (double) cost.bytes() / 1e6,
        seconds,
        String.join(", ", files.values()),
        folder.path());
  }
}
