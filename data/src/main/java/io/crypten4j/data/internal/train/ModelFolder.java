package io.crypten4j.data.internal.train;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.TensorValue;
import io.crypten4j.core.io.LoadedShares;
import io.crypten4j.core.io.Shares;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.dataset.JointPreprocessing;
import io.crypten4j.data.internal.files.Hashes;
import io.crypten4j.data.internal.model.BoostedModel;
import io.crypten4j.data.internal.model.Perceptron;
import io.crypten4j.data.internal.pool.PooledEncoding;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import io.crypten4j.data.spi.LocalWork;
import io.crypten4j.data.spi.ModelFiles;
import io.crypten4j.data.spi.Results;
import io.crypten4j.nn.Layer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Where a training keeps its files. Parties on one machine may share the folder. */
public record ModelFolder(Path path) {
  static final String LAYOUT_KEY = "layout";
  static final String POOLED = "pooled rows";
  private static final String VERSION = "2";
  private static final String FIRST_VERSION = "1";
  private static final String VERSION_KEY = "model-version";
  private static final String PREPROCESSING_KEY = "preprocessing of ";

  Path preprocessing(String party) {
    return ModelFiles.preprocessing(path, party);
  }

  Path shares(String party) {
    return ModelFiles.shares(path, party);
  }

  /** Drafts this party's shares, tied to its preprocessing by a hash. */
  void save(
      Session mpc, Layer model, JointPreprocessing fit, Map<String, String> job, Results results) {
    Map<String, String> metadata = new HashMap<>(job);
    metadata.put(VERSION_KEY, VERSION);
    List<String> here = mpc.parties().stream().filter(Party::isSelf).map(Party::name).toList();
    LocalWork.atEachOwner(
        mpc,
        party -> {
          Path draft = results.draft(preprocessing(party.name()));
          fit.write(party.name(), draft);
          metadata.put(PREPROCESSING_KEY + party.name(), Hashes.of(draft));
        });
    Map<String, TensorValue> tensors = new LinkedHashMap<>();
    model.state().forEach((name, tensor) -> tensors.put(name, tensor.shared()));
    fit.shares().forEach((name, tensor) -> tensors.put(name, Value.of(tensor)));
    here.forEach(party -> Shares.save(mpc, tensors, metadata, results.draft(shares(party))));
  }

  public LoadedShares load(Session mpc) {
    Path file = shares(mpc.self().name());
    LocalWork.run(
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
    if (!Set.of(FIRST_VERSION, VERSION).contains(version(loaded))) {
      throw new DataException(
          file
              + " is not a trained model of version 1 to "
              + VERSION
              + ", which this release reads");
    }
    return loaded;
  }

  /** Whether the model's owners had the same columns. */
  public static boolean isPooled(LoadedShares loaded) {
    return POOLED.equals(loaded.info().metadata().get(LAYOUT_KEY));
  }

  /** Whether a model of pooled rows holds its preprocessing as shares. */
  public static boolean hasSecretFit(LoadedShares loaded) {
    return !version(loaded).equals(FIRST_VERSION);
  }

  public static Map<String, Tensor> tensors(LoadedShares loaded) {
    Map<String, Tensor> tensors = new LinkedHashMap<>();
    loaded.tensors().forEach((name, value) -> tensors.put(name, Tensor.of(value)));
    return tensors;
  }

  /** The saved model, of any learner. */
  public static Layer model(LoadedShares loaded, int inputs, int outputs) {
    Map<String, Tensor> state = tensors(loaded);
    state.keySet().removeIf(name -> name.startsWith(PooledEncoding.PREFIX));
    return BoostedModel.hasTrees(state)
        ? BoostedModel.load(state, inputs, outputs)
        : Perceptron.load(state, inputs, outputs);
  }

  public TablePreprocessing readPreprocessing(Party party, LoadedShares model) {
    return TablePreprocessing.read(checkedPreprocessing(party, model));
  }

  public Path checkedPreprocessing(Party party, LoadedShares model) {
    Path file = preprocessing(party.name());
    if (!Hashes.of(file).equals(model.info().metadata().get(PREPROCESSING_KEY + party.name()))) {
      throw new DataException(
          file + " was changed, or is from another training than the model.shares beside it");
    }
    return file;
  }

  private static String version(LoadedShares loaded) {
    return loaded.info().metadata().getOrDefault(VERSION_KEY, "");
  }
}
