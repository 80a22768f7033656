package io.crypten4j.nn.onnx.internal.ml.lowering;

import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.ExternalData;
import io.crypten4j.nn.onnx.internal.graph.Signatures;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.ml.cells.CellDomain;
import io.crypten4j.nn.onnx.internal.ml.cells.PaddedSizes;
import io.crypten4j.nn.onnx.internal.ml.trace.CellReads;
import io.crypten4j.nn.onnx.internal.ml.trace.CellSource;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedArithmetic;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedTable;
import io.crypten4j.nn.onnx.internal.ml.write.GraphDraft;
import io.crypten4j.nn.onnx.internal.ml.write.LinearWriter;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What is known of each value of a graph that is being lowered. */
final class GraphValues {
  /** A longer chain of steps is written as it is. */
  private static final int MAX_STEPS = 64;

  /** A traced column takes about as much of the heap as so many words of a constant. */
  private static final int WORDS_PER_COLUMN = 4;

  /** Constants are read anew for each node, until so many of their elements have been. */
  private static final long MAX_CONSTANT_ELEMENTS = 1 << 25;

  final GraphDraft draft;
  final LinearWriter linear;
  final Rejections rejections;

  /** The values whose rows add up to 1. */
  final Set<String> distributions = new HashSet<>();

  private final ExternalData external;
  private final Consumer<NodeProto> writer;
  private final Map<String, TensorProto> constants = new HashMap<>();
  private final Map<String, ValueInfoProto> inputs = new HashMap<>();
  private final Map<String, TracedTable> tables = new HashMap<>();
  private final Map<String, NodeProto> unwritten = new HashMap<>();
  private final Map<String, Integer> steps = new HashMap<>();
  private final Set<String> needed = new HashSet<>();
  private long constantElements;

  /** Whether a traced node is being written, whose own table tells where a NaN ends up. */
  private boolean followsMissing;

  /** The writer is given a traced node whose numbers must be computed from those of its inputs. */
  GraphValues(GraphDraft draft, ExternalData external, Consumer<NodeProto> writer) {
    this.draft = draft;
    this.linear = new LinearWriter(draft);
    this.rejections = new Rejections(draft, linear);
    this.external = external;
    this.writer = writer;
  }

  void addConstant(TensorProto tensor) {
    constants.put(tensor.getName(), tensor);
  }

  /** The sizes are -1 where they are not known. */
  void addInput(ValueInfoProto input, ElementType type, List<Integer> sizes) {
    inputs.put(input.getName(), input);
    CellDomain domain = type.dtype == DType.REAL ? realDomain(input) : CellDomain.INTEGER;
    double width =
        sizes.stream().skip(1).mapToDouble(size -> Math.max(0, size)).reduce(1, (a, b) -> a * b);
    if (domain != null && !sizes.isEmpty() && width > 0 && width <= TracedTable.MAX_WIDTH) {
      draft.reserve(WORDS_PER_COLUMN * width);
      Shape shape =
          Shape.of(
              IntStream.range(0, sizes.size()).map(dim -> dim == 0 ? 1 : sizes.get(dim)).toArray());
      tables.put(
          input.getName(),
          TracedTable.of(new CellSource(input.getName(), domain, (int) width, true), type, shape));
    }
  }

  private static @Nullable CellDomain realDomain(ValueInfoProto input) {
    int type = input.getType().getTensorType().getElemType();
    return type == ElementType.FLOAT.code
        ? CellDomain.FLOAT
        : type == ElementType.DOUBLE.code ? CellDomain.DOUBLE : null;
  }

  void addTraced(NodeProto node, TracedTable table) {
    String name = node.getOutput(0);
    draft.reserve((double) WORDS_PER_COLUMN * table.columns().size());
    tables.put(name, table);
    unwritten.put(name, node);
    steps.put(
        name,
        1
            + node.getInputList().stream()
                .mapToInt(input -> steps.getOrDefault(input, 0))
                .max()
                .orElse(0));
  }

  void define(String name, String value) {
    draft.define(name, value);
    if (distributions.contains(value)) {
      distributions.add(name);
    }
  }

  /**
   * The inputs that a node has, as tables. It is empty unless all are traced or constant, and some
   * traced.
   */
  List<TracedTable> operands(NodeProto node, boolean evenIfConstant) {
    List<String> names = node.getInputList().stream().filter(name -> !name.isEmpty()).toList();
    boolean traced =
        names.stream().map(tables::get).anyMatch(table -> table != null && !table.isConstant());
    if (!(traced || evenIfConstant) || !names.stream().allMatch(this::isTable)) {
      return List.of();
    }
    return names.stream()
        .map(name -> Objects.requireNonNullElseGet(tables.get(name), () -> constant(name)))
        .toList();
  }

  private boolean isTable(String name) {
    TensorProto constant = constants.get(name);
    if (constant == null) {
      return tables.containsKey(name) && steps.getOrDefault(name, 0) < MAX_STEPS;
    }
    return constantElements < MAX_CONSTANT_ELEMENTS
        && ElementType.find(constant.getDataType()).isPresent()
        && Tensors.shape(constant).numel() <= TracedTable.MAX_WIDTH;
  }

  private TracedTable constant(String name) {
    TensorProto tensor = Objects.requireNonNull(constants.get(name));
    constantElements += Tensors.shape(tensor).numel();
    return TracedTable.constant(
        ElementType.of(tensor.getDataType()), Tensors.decode(external.resolve(tensor)));
  }

  /** A constant of one element, and at most one dimension. */
  Optional<PlainTensor> number(String name) {
    return Optional.ofNullable(constants.get(name))
        .filter(tensor -> tensor.getDimsCount() <= 1 && Tensors.shape(tensor).numel() == 1)
        .map(tensor -> constant(name).values());
  }

  /**
   * A traced value that has rows and columns, as reals. Integers are rounded as ONNX Runtime's
   * models round them.
   */
  private Optional<TracedTable> features(String name) {
    return Optional.ofNullable(tables.get(name))
        .filter(table -> !table.isConstant() && table.shape().rank() > 1)
        .map(table -> table.isReal() ? table : TracedArithmetic.cast(table, ElementType.FLOAT));
  }

  /** A value whose first so many columns trees will test. */
  TracedTable tested(String name, int columns) {
    return features(name)
        .orElseGet(
            () -> {
              ValueInfoProto input = inputs.get(name);
              CellDomain domain = input == null ? null : realDomain(input);
              if (input == null || domain == null) {
                return computed(
                    draft.cast(numbers(name), ElementType.DOUBLE),
                    PaddedSizes.of(Math.max(8, columns)));
              }
              List<Integer> sizes = Signatures.sizes(input);
              int width =
                  Math.max(
                      columns,
                      Math.min(TracedTable.MAX_WIDTH, sizes.size() == 1 ? sizes.get(0) : 0));
              return TracedTable.of(
                  new CellSource(name, domain, width, true),
                  ElementType.DOUBLE,
                  Shape.of(1, width));
            });
  }

  /** Takes up the trace at a matrix of reals that the graph computes. */
  private static TracedTable computed(String name, int width) {
    return TracedTable.of(
        new CellSource(name, CellDomain.DOUBLE, width, false),
        ElementType.DOUBLE,
        Shape.of(1, width));
  }

  /** Writes linear functions of a value's columns, each with a row of weights. */
  String scores(String name, double[][] weights, double[] intercepts) {
    int width = weights[0].length;
    if (width == 0 || width > TracedTable.MAX_WIDTH) {
      throw new IllegalArgumentException(
          "it has " + width + " features; expected 1 to " + TracedTable.MAX_WIDTH);
    }
    TracedTable x =
        features(name)
            .filter(TracedTable::isLinear)
            .orElseGet(() -> computed(numbers(name), width));
    if (x.columns().size() != width) {
      throw new IllegalArgumentException(
          "its input has " + x.columns().size() + " columns; expected " + width);
    }
    rejections.addMissing(x);
    return linear.scores(
        x,
        (column, weight) ->
            IntStream.range(0, weights.length)
                .forEach(score -> weight.add(score, weights[score][column])),
        intercepts);
  }

  /**
   * Sees to it that the graph computes a value, and returns its name. A row in which it has NaN is
   * rejected, unless a traced node asks.
   */
  String numbers(String name) {
    NodeProto node = unwritten.remove(name);
    TracedTable table = tables.get(name);
    if (table != null && !followsMissing && needed.add(name)) {
      rejections.addMissing(table);
    }
    if (inputs.containsKey(name)) {
      draft.valuesOf(name);
      if (table == null) {
        rejections.addInput(name);
      }
    } else if (node != null && table != null) {
      write(node, table);
    }
    return name;
  }

  /** The numbers are right but where the table has NaN. */
  private void write(NodeProto node, TracedTable table) {
    CellReads reads = table.reads();
    if (table.isConstant()) {
      draft.confidential(node.getOutput(0), table.values(), table.type());
    } else if (reads.valued().isEmpty()
        || (table.isReal()
            && table.isLinear()
            && !(reads.steps().isEmpty() && reads.gaps().isEmpty()))) {
      draft.define(node.getOutput(0), written(table));
    } else {
      boolean outer = followsMissing;
      // An integer cannot pass a NaN on.
      followsMissing = table.isReal();
      writer.accept(node);
      followsMissing = outer;
    }
  }

  /** Where a value is NaN. Its numbers cannot tell that, so tests do if it is traced. */
  String missing(String name) {
    TracedTable table = tables.get(name);
    return followsMissing && table != null
        ? written(TracedArithmetic.isNaN(table))
        : draft.node("IsNaN", name);
  }

  /**
   * Writes a table of steps, or one of reals that is linear, straight from its sources. NaN counts
   * as 0.
   */
  String written(TracedTable table) {
    String matrix;
    if (table.isReal()) {
      matrix =
          linear.scores(
              table, (column, weight) -> weight.add(column, 1), new double[table.columns().size()]);
    } else {
      matrix = linear.integers(table);
    }
    long[] shape = IntStream.of(table.shape().toArray()).asLongStream().toArray();
    shape[0] = -1;
    return draft.node("Reshape", draft.cast(matrix, table.type()), draft.setting(shape));
  }
}
