package io.crypten4j.nn.onnx.internal.generation;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.disclosure.Flow;
import io.crypten4j.nn.onnx.internal.graph.Attributes;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.Signatures;
import io.crypten4j.nn.onnx.internal.model.ModelFile;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import io.crypten4j.nn.onnx.internal.wire.TensorShapeProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** What each input and output of a language model's graph is for. */
public final class DecoderSignature {
  /** Operators that a cache passes through between the graph's input and its output. */
  private static final Set<String> CARRIERS =
      Set.of("Cast", "Concat", "Gather", "Identity", "Slice", "Split", "Squeeze", "Unsqueeze");

  /**
   * The standard's attention takes its cache at these inputs, and gives it back from output 1 on.
   */
  private static final List<Integer> PAST_OF_ATTENTION = List.of(4, 5);

  /** The inputs that follow from the number of tokens alone, and so are public. */
  enum Counted {
    MASK,
    POSITIONS,
    /** The position of the first new token. */
    START,
    SEGMENTS
  }

  /** One tensor of keys or values, and its shape while it holds no token. */
  record Cache(String input, String output, Shape empty) {}

  final ValueInfoProto tokens;
  final String logits;
  final Map<ValueInfoProto, Counted> counted = new LinkedHashMap<>();
  final List<Cache> caches = new ArrayList<>();

  /** The output of the lookup of tokens in their table. */
  final String embedding;

  private final GraphProto graph;
  private final Map<String, List<NodeProto>> readers = new HashMap<>();
  private final Map<String, NodeProto> producers = new HashMap<>();
  private final int vocabulary;

  /**
   * Works it out from the graph's structure, and for masks and positions from their names.
   *
   * @throws IllegalArgumentException if the graph is not a decoder's
   */
  public DecoderSignature(ModelFile file) {
    graph = file.architecture().getGraph();
    for (NodeProto node : graph.getNodeList()) {
      node.getInputList()
          .forEach(name -> readers.computeIfAbsent(name, key -> new ArrayList<>()).add(node));
      node.getOutputList().forEach(name -> producers.put(name, node));
    }
    List<ValueInfoProto> others = new ArrayList<>();
    for (ValueInfoProto input : file.inputs()) {
      String name = input.getName().toLowerCase(Locale.ROOT);
      if (name.contains("mask")) {
        counted.put(input, Counted.MASK);
      } else if (Signatures.dtype(input) == DType.REAL) {
        caches.add(cache(input));
      } else if (name.contains("pos") || name.contains("type")) {
        counted.put(input, name.contains("pos") ? Counted.POSITIONS : Counted.SEGMENTS);
      } else {
        others.add(input);
      }
    }
    if (others.size() != 1 || Signatures.dtype(others.get(0)) != DType.INT) {
      throw refusal(
          "beside masks, positions and caches it must have one input, of tokens, but it has "
              + others.stream().map(ValueInfoProto::getName).toList());
    }
    tokens = others.get(0);
    Stream.concat(Stream.of(tokens), counted.keySet().stream()).forEach(this::requireOneRow);
    counted.replaceAll(
        (input, role) -> role == Counted.POSITIONS && isOneNumber(input) ? Counted.START : role);
    List<String> results = new ArrayList<>(Graphs.outputs(graph));
    caches.forEach(cache -> results.remove(cache.output()));
    if (results.isEmpty()) {
      throw refusal("it has no output for the logits");
    }
    logits = results.contains("logits") ? "logits" : results.get(0);
    NodeProto lookup =
        lookups(reached(Set.of(tokens.getName()), (node, name) -> movedBy(node, name)))
            .findFirst()
            .orElseThrow(() -> refusal("it looks '" + tokens.getName() + "' up in no table"));
    embedding = lookup.getOutput(0);
    vocabulary = rowsOf(lookup.getInput(0));
    if (!caches.isEmpty() && fixedLength() > 1) {
      throw refusal(
          "it takes exactly "
              + fixedLength()
              + " tokens at once; export it with that size left open");
    }
  }

  private static IllegalArgumentException refusal(String cause) {
    return new IllegalArgumentException("the model cannot generate tokens: " + cause);
  }

  static boolean isScalar(ValueInfoProto input) {
    return input.getType().getTensorType().hasShape() && Signatures.sizes(input).isEmpty();
  }

  private static boolean isOneNumber(ValueInfoProto input) {
    return input.getType().getTensorType().hasShape()
        && Signatures.sizes(input).stream().allMatch(size -> size == 1);
  }

  /** A first size that is left open must be the batch's, and not that of a mask's queries. */
  private void requireOneRow(ValueInfoProto input) {
    List<Integer> sizes = Signatures.sizes(input);
    List<Integer> ofTokens = Signatures.sizes(tokens);
    boolean openBatch =
        ofTokens.size() == 2
            && ofTokens.get(0) < 0
            && (sizeName(input, 0).isEmpty() || !sizeName(input, 0).equals(sizeName(tokens, 1)));
    if (sizes.size() > 2
        || (sizes.size() == 2 && sizes.get(0) != 1 && !(sizes.get(0) < 0 && openBatch))) {
      throw refusal(
          "its input '%s' has the shape %s; expected one row of tokens"
              .formatted(input.getName(), sizes.toString().replace("-1", "any")));
    }
  }

  /** Only a model's owner has these names. */
  private static String sizeName(ValueInfoProto input, int dim) {
    TensorShapeProto shape = input.getType().getTensorType().getShape();
    return dim < shape.getDimCount() ? shape.getDim(dim).getDimParam() : "";
  }

  /** The last size that is left open counts the tokens. Any other is that of the batch. */
  private Cache cache(ValueInfoProto input) {
    String name = input.getName();
    Set<String> carried = reached(Set.of(name), DecoderSignature::carriedBy);
    List<String> outputs = Graphs.outputs(graph).stream().filter(carried::contains).toList();
    if (outputs.size() != 1) {
      throw refusal("its input '" + name + "' is not a cache that one of its outputs extends");
    }
    List<Integer> sizes = Signatures.sizes(input);
    int length = sizes.lastIndexOf(-1);
    if (length < 0) {
      throw refusal(
          "its cache '" + name + "' has a fixed length; export it with that size left open");
    }
    int[] empty = new int[sizes.size()];
    Arrays.setAll(empty, dim -> dim == length ? 0 : Math.abs(sizes.get(dim)));
    return new Cache(name, outputs.get(0), Shape.of(empty));
  }

  private static List<String> carriedBy(NodeProto node, String name) {
    if (node.getOpType().equals("Attention")) {
      int output = PAST_OF_ATTENTION.indexOf(node.getInputList().indexOf(name)) + 1;
      return output > 0 && output < node.getOutputCount()
          ? List.of(node.getOutput(output))
          : List.of();
    }
    return CARRIERS.contains(node.getOpType()) ? node.getOutputList() : List.of();
  }

  private static List<String> movedBy(NodeProto node, String name) {
    return Flow.MOVES.contains(node.getOpType()) && node.getInput(0).equals(name)
        ? node.getOutputList()
        : List.of();
  }

  private Set<String> reached(Set<String> start, BiFunction<NodeProto, String, List<String>> next) {
    Set<String> found = new HashSet<>(start);
    Deque<String> open = new ArrayDeque<>(start);
    while (!open.isEmpty()) {
      String name = open.remove();
      for (NodeProto node : readers.getOrDefault(name, List.of())) {
        next.apply(node, name).stream().filter(found::add).forEach(open::add);
      }
    }
    return found;
  }

  /** The nodes that pick rows of a table of constants by one of these values. */
  private Stream<NodeProto> lookups(Set<String> indices) {
    return graph.getNodeList().stream()
        .filter(node -> node.getOpType().equals("Gather") && node.getInputCount() == 2)
        .filter(node -> Attributes.integer(node, "axis", 0) == 0)
        .filter(node -> indices.contains(node.getInput(1)) && rowsOf(node.getInput(0)) > 0);
  }

  /** Zero unless it is a constant matrix, as it is or dequantised. */
  private int rowsOf(String name) {
    String stored = name;
    for (NodeProto node = producers.get(stored);
        node != null
            && node.getInputCount() > 0
            && Set.of("Cast", "DequantizeLinear", "Identity").contains(node.getOpType());
        node = producers.get(stored)) {
      stored = node.getInput(0);
    }
    for (TensorProto tensor : graph.getInitializerList()) {
      if (tensor.getName().equals(stored) && tensor.getDimsCount() == 2) {
        return (int) tensor.getDims(0);
      }
    }
    return 0;
  }

  /** The number of tokens that the graph must be given at once, or -1 if any will do. */
  int fixedLength() {
    List<Integer> sizes = Signatures.sizes(tokens);
    return sizes.isEmpty() ? -1 : sizes.get(sizes.size() - 1);
  }

  public int vocabulary() {
    return vocabulary;
  }

  /** The most tokens that the model can read: those of its table of positions, if it has one. */
  public int longestText() {
    Set<String> positions = new HashSet<>();
    counted.forEach(
        (input, role) -> positions.add(role == Counted.POSITIONS ? input.getName() : ""));
    graph.getNodeList().stream()
        .filter(node -> node.getOpType().equals("Range"))
        .forEach(node -> positions.addAll(node.getOutputList()));
    positions.remove("");
    Set<String> shifted =
        reached(
            positions,
            (node, name) ->
                node.getOpType().equals("Add") ? node.getOutputList() : movedBy(node, name));
    int most = caches.isEmpty() && fixedLength() > 0 ? fixedLength() : Integer.MAX_VALUE;
    return lookups(shifted).mapToInt(node -> rowsOf(node.getInput(0))).reduce(most, Math::min);
  }
}
