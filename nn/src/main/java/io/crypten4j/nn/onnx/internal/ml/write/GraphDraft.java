package io.crypten4j.nn.onnx.internal.ml.write;

import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Plain;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.ml.ops.MlOperators;
import io.crypten4j.nn.onnx.internal.ml.trace.CellSource;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A graph that is being written. Its new names say only in what order they were made. */
public final class GraphDraft {
  /** A gigabyte, in all of a model's new constants. */
  private static final long MAX_WORDS = 1L << 27;

  /**
   * A word is held as a number, as bytes of the graph, as a number again, and then as its shares.
   */
  private static final int HEAP_BYTES_PER_WORD = 32;

  private final GraphProto.Builder graph = GraphProto.newBuilder();
  private final Set<String> taken;
  private final Map<String, String> cellNames = new HashMap<>();
  private final Set<CellSource> ordered = new LinkedHashSet<>();
  private final Set<String> valued = new HashSet<>();
  private int count;
  private double words;

  public GraphDraft(Set<String> taken) {
    this.taken = taken;
  }

  public GraphProto.Builder graph() {
    return graph;
  }

  public String freshName() {
    String name;
    do {
      name = "ml" + count++;
    } while (taken.contains(name));
    return name;
  }

  /** Adds a node, and gives the name of its result. */
  public String node(String operator, String... inputs) {
    return node(operator, List.of(inputs));
  }

  public String node(String operator, List<String> inputs) {
    String name = freshName();
    graph.addNodeBuilder().setOpType(operator).setName(name).addAllInput(inputs).addOutput(name);
    return name;
  }

  /** A node with one integer attribute. */
  public String nodeWith(String attribute, long value, String operator, List<String> inputs) {
    String name = node(operator, inputs);
    graph
        .getNodeBuilder(graph.getNodeCount() - 1)
        .addAttributeBuilder()
        .setName(attribute)
        .setType(2)
        .setI(value);
    return name;
  }

  public String cast(String x, ElementType type) {
    return nodeWith("to", type.code, "Cast", List.of(x));
  }

  /** Some columns of a matrix, with zeros for those that it lacks. */
  public String columns(String x, int start, int count) {
    return node(MlOperators.COLUMNS, x, setting(start), setting(count));
  }

  /** Gives a value one of the file's names. */
  public void define(String name, String value) {
    node("Identity", value);
    graph.getNodeBuilder(graph.getNodeCount() - 1).setOutput(0, name);
  }

  /** Sizes, which the other parties learn. */
  public String setting(long... values) {
    String name = freshName();
    graph.addInitializer(Tensors.encode(name, PlainTensor.ofLongs(values), ElementType.INT64.code));
    return name;
  }

  /** One of an operator's forms, which the other parties learn. */
  public String setting(Enum<?> choice) {
    return setting(MlOperators.number(choice));
  }

  /** Integers that stay with their owner. It takes over the array. */
  public String confidential(long[] values, int... sizes) {
    String name = freshName();
    confidential(name, Plain.wrap(DType.INT, Shape.of(sizes), values), ElementType.INT64);
    return name;
  }

  public void confidential(String name, PlainTensor values, ElementType type) {
    graph.addInitializer(Tensors.encode(name, values, type.code).toBuilder().setConfidential(true));
  }

  /** Zeros for a constant, unless the model would be too large. */
  public long[] allocate(long rows, long columns) {
    reserve((double) rows * columns);
    return new long[(int) (rows * columns)];
  }

  /** Counts words that are about to be taken from the heap. */
  public void reserve(double more) {
    requireRoom(more);
    words += more;
  }

  /** Refuses a model that has no room for so many more words. */
  public void requireRoom(double more) {
    double all = words + more;
    if (all > MAX_WORDS) {
      throw new IllegalArgumentException(
          "once padded, the model has more than " + MAX_WORDS + " numbers");
    }
    if (all * HEAP_BYTES_PER_WORD > Runtime.getRuntime().maxMemory()) {
      throw new IllegalArgumentException(
          "once padded, the model needs a heap of over %d MB; raise -Xmx"
              .formatted(Math.round(all * HEAP_BYTES_PER_WORD / 1e6)));
    }
  }

  /** The name by which tests read a source. An input of reals will be coded for them. */
  public String cellsOf(CellSource source) {
    if (!source.isInput() || !source.domain().isReal()) {
      return source.name();
    }
    ordered.add(source);
    return cellNames.computeIfAbsent(source.name(), name -> freshName());
  }

  /** Notes that a value's numbers are computed with. */
  public String valuesOf(String name) {
    valued.add(name);
    return name;
  }

  /** The inputs whose order is tested. */
  public Set<CellSource> ordered() {
    return ordered;
  }

  public boolean isValued(String name) {
    return valued.contains(name);
  }
}
