package io.crypten4j.data;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.TensorValue;
import io.crypten4j.core.io.LoadedShares;
import io.crypten4j.core.io.SaveInfo;
import io.crypten4j.core.io.Shares;
import io.crypten4j.data.internal.ModelFiles;
import io.crypten4j.data.internal.OwnWork;
import io.crypten4j.nn.Layer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Where a training keeps its files. Parties on one machine may share the folder. */
record ModelFolder(Path path) {
  static final String LAYOUT_KEY = "layout";
  static final String POOLED = "pooled rows";
  private static final String VERSION = "1";
  private static final String VERSION_KEY = "model-version";
  private static final String PREPROCESSING_KEY = "preprocessing of ";

  Path checkpoints(String party) {
    return path.resolve(party).resolve("checkpoints");
  }

  Path preprocessing(String party) {
    return ModelFiles.preprocessing(path, party);
  }

  Path shares(String party) {
    return ModelFiles.shares(path, party);
  }

  Path columns(String party) {
    return path.resolve(party).resolve("model-columns.json");
  }

  Path onnx() {
    return path.resolve("model.onnx");
  }

  /** Saves this party's shares, tied to its preprocessing by a hash. */
  void save(Session mpc, Layer model, Map<String, Preprocessing> fitted, Map<String, String> job) {
    Map<String, String> metadata = new HashMap<>(job);
    metadata.put(VERSION_KEY, VERSION);
    OwnWork.run(
        mpc,
        () ->
            fitted.forEach(
                (party, own) -> {
                  own.write(preprocessing(party));
                  metadata.put(PREPROCESSING_KEY + party, Hashes.of(preprocessing(party)));
                }));
    Map<String, TensorValue> tensors = new LinkedHashMap<>();
    model.state().forEach((name, tensor) -> tensors.put(name, tensor.shared()));
    fitted.keySet().forEach(party -> Shares.save(mpc, tensors, metadata, shares(party)));
  }

  LoadedShares load(Session mpc) {
    Path file = shares(mpc.self().name());
    OwnWork.run(
        mpc,
        () -> {
          if (!Files.exists(file)) {
            throw new DataException(
                "there is no "
                    + file
                    + "; expected the folder of a finished training, and the names of its parties");
          }
        });
    LoadedShares loaded = Shares.load(mpc, file);
    if (!VERSION.equals(loaded.info().metadata().get(VERSION_KEY))) {
      throw new DataException(
          file + " is not a trained model of version " + VERSION + ", which this release reads");
    }
    return loaded;
  }

  /** Whether the model's owners had the same columns. */
  static boolean isPooled(LoadedShares loaded) {
    return POOLED.equals(loaded.info().metadata().get(LAYOUT_KEY));
  }

  static Map<String, Tensor> state(LoadedShares loaded) {
    Map<String, Tensor> state = new LinkedHashMap<>();
    loaded.tensors().forEach((name, value) -> state.put(name, Tensor.of(value)));
    return state;
  }

  Preprocessing readPreprocessing(String party, SaveInfo model) {
    Path file = preprocessing(party);
    Preprocessing fitted = Preprocessing.read(file);
    if (!Hashes.of(file).equals(model.metadata().get(PREPROCESSING_KEY + party))) {
      throw new DataException(
          file + " was changed, or is from another training than the model.shares beside it");
    }
    return fitted;
  }

  /** Moves an earlier training's files to {@code earlier-N}, with one N at all parties. */
  void setEarlierRunAside(Session mpc, Consumer<String> notes) {
    List<Path> files = new ArrayList<>(List.of(ModelFiles.summary(path), onnx()));
    for (Party party : mpc.parties()) {
      if (party.isSelf()) {
        String name = party.name();
        files.addAll(List.of(checkpoints(name), shares(name), preprocessing(name), columns(name)));
      }
    }
    int last = 0;
    for (String name : Objects.requireNonNullElse(path.toFile().list(), new String[0])) {
      if (name.matches("earlier-\\d{1,9}")) {
        last = Math.max(last, Integer.parseInt(name.substring(name.indexOf('-') + 1)));
      }
    }
    for (String theirs : Exchange.revealToAll(mpc, Integer.toString(last))) {
      last = Math.max(last, Integer.parseInt(theirs));
    }
    Path aside = path.resolve("earlier-" + (last + 1));
    OwnWork.run(
        mpc,
        () -> {
          List<Path> found = files.stream().filter(ModelFolder::hasContent).toList();
          found.forEach(file -> move(file, aside.resolve(path.relativize(file))));
          if (!found.isEmpty()) {
            notes.accept(
                "moved an earlier run's files to "
                    + aside
                    + "; its model or checkpoints can be used from there");
          }
        });
  }

  private static boolean hasContent(Path file) {
    String[] entries = file.toFile().list();
    return entries == null ? Files.exists(file) : entries.length > 0;
  }

  private static void move(Path file, Path target) {
    try {
      Files.createDirectories(Objects.requireNonNull(target.getParent()));
      Files.move(file, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (NoSuchFileException e) {
      // A party that shares the folder has moved it.
    } catch (IOException e) {
      throw DataException.cannot("move", file, e);
    }
  }
}
