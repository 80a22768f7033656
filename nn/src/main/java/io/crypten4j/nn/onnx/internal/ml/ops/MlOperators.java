package io.crypten4j.nn.onnx.internal.ml.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.spi.resources.SizeLimit;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.FineWords;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import java.util.List;
import java.util.Objects;

/**
 * The operators that classical models are rewritten in. All that a model has learnt reaches them as
 * integers, which disclose nothing of their sizes.
 */
public final class MlOperators {
  private static final String PREFIX = "Classical";

  public static final String TESTS = PREFIX + "Tests";
  public static final String VALUES = PREFIX + "Values";
  public static final String MISSING = PREFIX + "Missing";
  public static final String FULL_TREES = PREFIX + "FullTrees";
  public static final String TREE_PATHS = PREFIX + "TreePaths";
  public static final String EXTREME = PREFIX + "Extreme";
  public static final String REALS = PREFIX + "Reals";
  public static final String LINEAR = PREFIX + "Linear";
  public static final String SCALE = PREFIX + "Scale";
  public static final String LABEL = PREFIX + "Label";
  public static final String TRANSFORM = PREFIX + "Transform";
  public static final String NORMALIZE = PREFIX + "Normalize";
  public static final String PICK = PREFIX + "Pick";
  public static final String COLUMNS = PREFIX + "Columns";
  public static final String REJECTED = PREFIX + "Rejected";
  public static final String KERNEL = PREFIX + "Kernel";
  public static final String VOTES = PREFIX + "Votes";
  public static final String COUPLING = PREFIX + "Coupling";

  private MlOperators() {}

  public static void addTo(OperatorTable table) {
    table.add(TESTS, Forests::tests, 1);
    table.add(VALUES, call -> CellFeatures.values(call.input(0)));
    table.add(MISSING, call -> CellFeatures.missing(call.input(0)));
    table.add(FULL_TREES, Forests::full, 1);
    table.add(TREE_PATHS, Forests::byPaths, 1);
    table.add(EXTREME, Forests::extreme, 1);
    table.add(REALS, MlOperators::reals, 1);
    table.add(LINEAR, LinearScores::dense);
    table.add(SCALE, LinearScores::byColumn);
    table.add(LABEL, call -> TopLabels.of(call.input(0), call.input(1)));
    table.add(TRANSFORM, call -> choice(call, PostTransform.values()).apply(call.input(0)), 1);
    table.add(NORMALIZE, call -> choice(call, RowNorm.values()).apply(call.input(0)), 1);
    table.add(PICK, MlOperators::pick);
    table.add(COLUMNS, MlOperators::columns, 1, 2);
    table.add(REJECTED, MlOperators::rejected);
    table.add(KERNEL, call -> choice(call, SvmKernel.values()).apply(call), 1, 2);
    table.add(VOTES, call -> PairwiseClasses.votes(call.input(0), size(call, 1)), 1);
    table.add(COUPLING, call -> PairwiseClasses.probabilities(call.input(0), size(call, 1)), 1);
  }

  /** Whether no other runtime knows the operator. */
  public static boolean isOwn(String operator) {
    return operator.startsWith(PREFIX);
  }

  /** How a setting names a constant. All parties run one version, and no such graph is stored. */
  @SuppressWarnings("EnumOrdinal")
  public static long number(Enum<?> choice) {
    return choice.ordinal();
  }

  /** A setting that is a size, or a position. */
  static int size(Call call, int position) {
    long size = NodeArguments.integer(call, position);
    if (size < 0 || size > SizeLimit.MAX_ELEMENTS) {
      throw new IllegalArgumentException("its input " + position + " is no size");
    }
    return (int) size;
  }

  private static <T> T choice(Call call, T[] choices) {
    return choices[size(call, 1)];
  }

  private static Tensor reals(Call call) {
    int bits = Objects.checkIndex(size(call, 1), Long.SIZE);
    return Tensor.of(FineWords.reals(Value.of(call.input(0).to(DType.INT)), bits));
  }

  /** ArrayFeatureExtractor. */
  private static Tensor pick(Call call) {
    Tensor x = call.input(0);
    return (x.dim() == 1 ? x.unsqueeze(0) : x).take(call.input(1).flatten(), -1);
  }

  private static Tensor columns(Call call) {
    int start = size(call, 1);
    int count = size(call, 2);
    return CellFeatures.fitted(CellFeatures.matrix(call.input(0), true), start + count)
        .narrow(1, start, count);
  }

  /**
   * For each row, whether any input counts something in it. An input with other rows counts for
   * all.
   */
  private static Tensor rejected(Call call) {
    List<Tensor> parts =
        call.inputs().stream().map(x -> CellFeatures.matrix(x, false).sum(1)).toList();
    Tensor count = parts.get(0);
    for (Tensor part : parts.subList(1, parts.size())) {
      count = count.add(part.shape().equals(count.shape()) ? part : part.sum());
    }
    return count.gt(0);
  }
}
