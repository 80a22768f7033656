package io.crypten4j.data.internal.dataset;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.data.internal.export.ModelColumns;
import io.crypten4j.data.internal.export.RevealedModel;
import io.crypten4j.data.internal.model.Trees;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.nn.Layer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What a training has fitted to its columns: each owner's own, or the pool's on shares. */
public interface JointPreprocessing {
  /**
   * A model in the clear at its recipient, and each owner's names for its inputs.
   *
   * @param columns by the name of each party that runs here
   */
  record Revealed(Optional<RevealedModel> model, Map<String, ModelColumns> columns) {}

  /** By the name of each party that runs here. A pool has none. */
  Map<String, TablePreprocessing> byParty();

  /** This party's names for the classes, if it holds the label. */
  List<String> classes();

  /** The secret inputs for one owner's rows of a pool. The supplier runs at that party only. */
  Tensor pooledFeatures(Party owner, Supplier<CsvTable> table);

  /** Writes a party's {@code preprocessing.json}. */
  void write(String party, Path file);

  /** What is saved with the model's weights. */
  Map<String, Tensor> shares();

  /** Reveals the root of the mean of these standardised squares, in the label's units only. */
  double revealRmse(Tensor squares, int rows);

  /** Whether an owner who subtracts its own held-out labels from a total is left with very few. */
  boolean leavesFewLabels();

  /** What a revealed model discloses of this preprocessing, in words for the parties. */
  String disclosure();

  /**
   * Reveals a model, and folds this preprocessing into it.
   *
   * @param perceptron linear layers with ReLUs between them
   * @param trees on the same inputs, whose outputs add to the perceptron's
   */
  Revealed reveal(Party recipient, Layer perceptron, Optional<Trees> trees);
}
