package io.crypten4j.nn.onnx.internal.disclosure;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.nn.onnx.internal.disclosure.Flow.Use;
import io.crypten4j.nn.onnx.internal.graph.Constants.Constant;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Recognises arithmetic on sizes and positions, and indices that only count. */
final class PositionRoles {
  /** The least usual of the constants that went into a value, beside sizes and positions. */
  private enum Ingredients {
    COMMON,
    /** Single reals, whose rounding must be that of floats. */
    REALS,
    /** Any single numbers. */
    NUMBERS,
    /** An input's values, or a table. */
    DATA
  }

  static final Set<String> SOURCES = Set.of("Range", "SequenceLength", "Shape", "Size");

  private final Flow flow;
  private final Literals literals;
  private final Conventions conventions;
  private final Map<String, Ingredients> ingredients = new HashMap<>();
  private final Set<String> positional = new HashSet<>();
  private final Set<String> angles;
  private final Map<String, Double> lastPicked = new HashMap<>();
  private final Set<Use> inTurn = new HashSet<>();

  PositionRoles(
      Flow flow,
      List<Constant> constants,
      Literals literals,
      Conventions conventions,
      SettingSources settings) {
    this.flow = flow;
    this.literals = literals;
    this.conventions = conventions;
    constants.forEach(constant -> add(constant, settings.marksBags(constant)));
    flow.nodes().forEach(node -> add(node, settings));
    angles =
        flow.before(
            flow.nodes().stream()
                .filter(node -> Set.of("Sin", "Cos").contains(node.getOpType()))
                .flatMap(flow::operands)
                .map(Use::name),
            use ->
                isArithmetic(use.operator())
                    || Set.of("Einsum", "MatMul").contains(use.operator()));
  }

  private void add(Constant constant, boolean offsets) {
    PlainTensor values = constant.values();
    boolean single = values.shape().numel() == 1;
    if (constant.looksLearnt() || (!single && values.dtype() == DType.BOOL)) {
      return;
    }
    if (offsets || conventions.isPattern(values)) {
      ingredients.put(constant.name(), Ingredients.COMMON);
      if (offsets || Conventions.counts(values)) {
        positional.add(constant.name());
      }
    } else if (single) {
      ingredients.put(
          constant.name(), values.dtype() == DType.REAL ? Ingredients.REALS : Ingredients.NUMBERS);
    }
  }

  private void add(NodeProto node, SettingSources settings) {
    String operator = node.getOpType();
    if (operator.equals("Gather")) {
      notePick(new Use(node, 1));
    }
    // A counter that a loop carries is a position if it decides a setting, and is public then.
    if (operator.equals(Flow.LINK) && settings.settingOf(node.getOutput(0)).isPresent()) {
      ingredients.put(node.getOutput(0), Ingredients.COMMON);
      positional.add(node.getOutput(0));
      return;
    }
    boolean source = SOURCES.contains(operator);
    if (source || isArithmetic(operator) || operator.equals("ConstantOfShape")) {
      Ingredients all =
          flow.operands(node)
              .map(use -> picksSizes(use) ? Ingredients.COMMON : ingredients(use))
              .max(Comparator.naturalOrder())
              .orElse(Ingredients.COMMON);
      Flow.results(node).forEach(name -> ingredients.put(name, all));
      if (source || flow.operands(node).anyMatch(use -> positional.contains(use.name()))) {
        Flow.results(node).forEach(positional::add);
      }
    }
  }

  /** The first, the last, or the next in turn, as when queries, keys and values are taken apart. */
  private void notePick(Use index) {
    double at = literals.number(index);
    Double last = lastPicked.put(index.other().name(), at);
    if (at == 0 || at == -1 || (last != null && at == last + 1)) {
      inTurn.add(index);
    } else {
      lastPicked.remove(index.other().name());
    }
  }

  private boolean picksSizes(Use use) {
    return flow.picksSizes(use)
        && literals
            .at(use)
            .filter(
                constant ->
                    constant.values().shape().numel() <= Tensors.MAX_RANK
                        && DoubleStream.of(constant.values().toDoubles())
                            .allMatch(dim -> Math.abs(dim) <= Tensors.MAX_RANK))
            .isPresent();
  }

  private static boolean isArithmetic(String operator) {
    return Flow.MOVES.contains(operator)
        || SettingSources.ARITHMETIC.contains(operator)
        || SettingSources.CUTS.contains(operator)
        || SettingSources.REDUCTIONS.contains(operator)
        || operator.equals("Exp");
  }

  private Ingredients ingredients(Use use) {
    return ingredients.getOrDefault(use.name(), Ingredients.DATA);
  }

  private boolean isPositional(String name, Ingredients most) {
    return positional.contains(name)
        && ingredients.getOrDefault(name, Ingredients.DATA).compareTo(most) <= 0;
  }

  private boolean givesPositional(NodeProto node, Ingredients most) {
    return Flow.results(node).anyMatch(name -> isPositional(name, most));
  }

  /** Whether it reads what sizes and common numbers alone decide, such as a count less one. */
  boolean isCount(Use use) {
    return isPositional(use.name(), Ingredients.COMMON);
  }

  /** Whether this use must be in the clear, with all that it is computed from. */
  boolean isPublic(Use use) {
    NodeProto node = use.node();
    return switch (use.operator()) {
      case "Gather", "GatherElements", "GatherND" ->
          use.isIndex()
              && (isPositional(use.name(), Ingredients.REALS)
                  || picksSizes(use)
                  || inTurn.contains(use)
                  || literals.passes(use, use.operator(), index -> isGrid(use.operator(), index)));
      case "RotaryEmbedding" ->
          use.position() == 3
              && (isPositional(use.name(), Ingredients.REALS)
                  || literals.passes(use, "Gather", index -> isGrid("Gather", index)));
      case "If" ->
          isPositional(use.name(), Ingredients.NUMBERS) || ingredients(use) == Ingredients.COMMON;
      case "Ceil", "Floor", "Round" -> givesPositional(node, Ingredients.REALS);
      case "Cast" ->
          givesPositional(node, Ingredients.REALS)
              && Graphs.attribute(node, "to")
                  .flatMap(to -> ElementType.find(to.getI()))
                  .filter(to -> to.dtype == DType.INT)
                  .isPresent();
      case "Equal", "Greater", "GreaterOrEqual", "Less", "LessOrEqual" ->
          givesPositional(node, Ingredients.COMMON);
      // The frequencies of a sinusoidal encoding, whose error a position would multiply.
      case "Exp", "Pow" ->
          (givesPositional(node, Ingredients.NUMBERS)
                  && Flow.results(node).anyMatch(angles::contains))
              || (use.position() == 1
                  && literals.at(use).isEmpty()
                  && ingredients(use) == Ingredients.COMMON);
      default -> false;
    };
  }

  /** Indices that are all zero, or of which each coordinate counts. */
  private static boolean isGrid(String operator, PlainTensor index) {
    if (index.dtype() != DType.INT) {
      return false;
    }
    boolean tuples =
        operator.equals("GatherND")
            && index.shape().rank() > 1
            && index.shape().size(-1) <= Tensors.MAX_RANK;
    return (tuples ? Tensor.of(index).unbind(-1).stream().map(Tensor::plain) : Stream.of(index))
        .allMatch(
            each ->
                Conventions.counts(each) || LongStream.of(each.toLongs()).allMatch(at -> at == 0));
  }
}
