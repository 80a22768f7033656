package io.crypten4j.nn.onnx.internal.disclosure;

import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.disclosure.Flow.Use;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Recognises the fixed numbers of functions that an exporter has spelled out. They are run as a
 * whole only if those numbers are public.
 */
public final class FunctionRoles {
  /** An activation is known by its operator and by a number near it, and may have others. */
  private record Activation(double[] marks, double... others) {}

  private static final double ROOT = Math.sqrt(2 / Math.PI);

  private static final Map<String, Activation> ACTIVATIONS =
      Map.of(
          "Erf", new Activation(new double[] {Math.sqrt(2), Math.sqrt(0.5)}, 1, 0.5),
          "Tanh", new Activation(new double[] {0.044715, 0.044715 * ROOT}, ROOT, 1, 0.5),
          "Sigmoid", new Activation(new double[] {1.702}),
          "Clip", new Activation(new double[] {3}, 6, 1.0 / 6));

  private static final int ACTIVATION_NODES = 8;
  private static final int MOST_BUCKETS = 1024;

  /** A secret keeps no more than three digits of this. */
  private static final double TINY = 1e-9;

  private static final Set<String> TERMS = Set.of("Add", "Div", "Mul");

  public static final Set<String> POSITIVES =
      Set.of("Exp", "ReduceL2", "ReduceSumSquare", "Sigmoid", "Softmax", "Softplus");

  private static final Set<String> STEPS =
      Set.of(
          "Abs",
          "Add",
          "Clip",
          "Concat",
          "Div",
          "Gather",
          "GatherElements",
          "Max",
          "Mean",
          "Min",
          "Mul",
          "Neg",
          "Pow",
          "Reciprocal",
          "ReduceMax",
          "ReduceMean",
          "ReduceMin",
          "ReduceSum",
          "Slice",
          "Split",
          "Sqrt",
          "Sub",
          "Sum",
          "Where",
          Flow.LINK);

  private static final Set<String> QUOTIENT_STEPS =
      Set.of("Abs", "Add", "Clip", "Div", "Max", "Min", "Mul", "Neg", "Slice", "Sub");

  private final Flow flow;
  private final Literals literals;
  private final Conventions conventions;
  private final PositionRoles positions;
  private final Set<Use> inActivations = new HashSet<>();
  private final Set<String> positive = new HashSet<>();
  private final Set<String> quotients = new HashSet<>();

  /** What is on its way to a logarithm, a root or a divisor. */
  private final Set<String> guarded;

  /** What is on its way to a whole number. */
  private final Set<String> rounded;

  FunctionRoles(Flow flow, Literals literals, Conventions conventions, PositionRoles positions) {
    this.flow = flow;
    this.literals = literals;
    this.conventions = conventions;
    this.positions = positions;
    flow.nodes().forEach(this::add);
    guarded =
        flow.before(read(this::endsFunction), use -> isStep(use.node()) && !isSquare(use.node()));
    rounded =
        flow.before(
            read(
                use ->
                    Set.of("Cast", "Ceil", "Floor", "Round").contains(use.operator())
                        && !Graphs.isCastToReals(use.node())),
            use -> isStep(use.node(), QUOTIENT_STEPS));
  }

  private Stream<String> read(Predicate<Use> by) {
    return flow.nodes().stream().flatMap(flow::operands).filter(by).map(Use::name);
  }

  /** Whether a whole function carries on through the node. */
  public static boolean isStep(NodeProto node) {
    return isStep(node, STEPS);
  }

  private static boolean isStep(NodeProto node, Set<String> steps) {
    return Flow.MOVES.contains(node.getOpType()) || steps.contains(node.getOpType());
  }

  private boolean endsFunction(Use use) {
    return switch (use.operator()) {
      case "Log", "Reciprocal", "ReduceLogSum", "Sqrt" -> true;
      case "Pow" -> use.position() == 0 && !isSquare(use.node());
      case "Div" -> use.position() == 1;
      default -> false;
    };
  }

  private boolean isSquare(NodeProto node) {
    Use second = new Use(node, 1);
    return switch (node.getOpType()) {
      case "Pow" ->
          literals
              .at(second)
              .filter(two -> two.values().shape().numel() == 1 && two.values().item() == 2)
              .isPresent();
      case "Mul" ->
          second.name().equals(second.other().name())
              || (!inputsOf(second).isEmpty() && inputsOf(second).equals(inputsOf(second.other())));
      default -> false;
    };
  }

  /** Some exporters take a difference twice to square it. */
  private List<String> inputsOf(Use difference) {
    return flow.producer(difference.name())
        .filter(node -> node.getOpType().equals("Sub"))
        .map(node -> List.copyOf(node.getInputList()))
        .orElse(List.of());
  }

  private void add(NodeProto node) {
    if (POSITIVES.contains(node.getOpType())
        || isSquare(node)
        || (isStep(node) && continues(node, positive))) {
      Flow.results(node).forEach(positive::add);
    }
    if (node.getOpType().equals("Div")
        || (isStep(node, QUOTIENT_STEPS) && continues(node, quotients))) {
      Flow.results(node).forEach(quotients::add);
    }
    Activation activation = ACTIVATIONS.get(node.getOpType());
    if (activation != null) {
      List<Use> near =
          Stream.concat(leadingTo(node), following(node)).flatMap(Flow::inputs).toList();
      if (near.stream().anyMatch(use -> literals.isAmong(use, activation.marks()))
          && (!node.getOpType().equals("Clip") || isBetween(node, 0, 6))) {
        near.stream()
            .filter(
                use ->
                    literals.isAmong(use, activation.marks())
                        || literals.isAmong(use, activation.others()))
            .forEach(inActivations::add);
      }
    }
  }

  /** Whether the node computes with members of the set, and otherwise only with numbers. */
  private boolean continues(NodeProto node, Set<String> members) {
    List<Use> tensors =
        flow.operands(node)
            .filter(
                use -> !use.isIndex() && !(use.operator().equals("Where") && use.position() == 0))
            .filter(use -> Double.isNaN(literals.number(use)) && !positions.isCount(use))
            .toList();
    return !tensors.isEmpty() && tensors.stream().allMatch(use -> members.contains(use.name()));
  }

  private Stream<NodeProto> leadingTo(NodeProto node) {
    return terms(
        node, each -> each.getInputList().stream().flatMap(name -> flow.producer(name).stream()));
  }

  private Stream<NodeProto> following(NodeProto node) {
    return terms(
            node,
            each ->
                Flow.results(each).findFirst().map(flow::uses).orElse(List.of()).stream()
                    .limit(ACTIVATION_NODES)
                    .map(Use::node))
        .flatMap(each -> Stream.concat(Stream.of(each), leadingTo(each).limit(2)));
  }

  /** The nearest sums and products in one direction. */
  private static Stream<NodeProto> terms(
      NodeProto start, Function<NodeProto, Stream<NodeProto>> next) {
    List<NodeProto> found = new ArrayList<>(List.of(start));
    for (int i = 0; i < found.size() && found.size() <= ACTIVATION_NODES; i++) {
      next.apply(found.get(i))
          .filter(node -> TERMS.contains(node.getOpType()) && node.getInputCount() == 2)
          .limit(ACTIVATION_NODES)
          .forEach(found::add);
    }
    return found.stream().skip(1);
  }

  private boolean isBetween(NodeProto clip, double least, double most) {
    return literals.number(new Use(clip, 1)) == least && literals.number(new Use(clip, 2)) == most;
  }

  boolean isPublic(Use use) {
    if (literals.at(use).isEmpty()) {
      return positions.isCount(use) && scalesFunction(use);
    }
    return inActivations.contains(use)
        || isExponent(use)
        || isGuard(use)
        || isBound(use)
        || isUnit(use)
        || isBucketing(use)
        || (scalesFunction(use) && literals.is(use, (value, type) -> isCountOrShare(value)));
  }

  private boolean isCountOrShare(double value) {
    double count = Math.rint(1 / value);
    return conventions.isCommon(value)
        || (Conventions.isNear(1 / value, count) && conventions.isCommon(count));
  }

  private boolean isExponent(Use use) {
    return use.operator().equals("Pow")
        && use.position() == 1
        && literals.passes(
            use,
            "exponent",
            values -> Conventions.elements(values).allMatch(Conventions::isExponent));
  }

  private boolean isGuard(Use use) {
    boolean epsilon = literals.is(use, Conventions::isEpsilon);
    boolean tiny = literals.number(use) > 0 && literals.number(use) < TINY;
    return switch (use.operator()) {
      case "Add", "Sum" -> (epsilon || tiny) && gives(use, guarded);
      case "Clip", "Max", "Where" -> gives(use, guarded) ? epsilon || tiny : epsilon && tiny;
      case "Greater", "GreaterOrEqual", "Less", "LessOrEqual" -> epsilon && tiny;
      default -> false;
    };
  }

  /** Those of a ReLU, a ReLU6, a hard sigmoid or a hard tanh, and a probability's upper one. */
  private boolean isBound(Use use) {
    NodeProto node = use.node();
    boolean top = gives(use, guarded) && literals.is(use, Conventions::isAboutOne);
    return switch (use.operator()) {
      case "Clip" ->
          use.position() > 0
              && (isBetween(node, 0, 6)
                  || isBetween(node, 0, 1)
                  || isBetween(node, -1, 1)
                  || (use.position() == 1 ? literals.number(use) == 0 : top));
      case "Max" -> literals.number(use) == 0;
      case "Min" -> top;
      default -> false;
    };
  }

  /** The 1 of a reciprocal, of one less a probability, and of one more than an exponential. */
  private boolean isUnit(Use use) {
    return switch (use.operator()) {
      case "Div" -> use.position() == 0 && literals.number(use) == 1;
      case "Add", "Sub" -> isInFunction(use) && literals.is(use, Conventions::isAboutOne);
      default -> false;
    };
  }

  /** A shift, a count or a clamp between a quotient and its floor, which must stay exact. */
  private boolean isBucketing(Use use) {
    double number = literals.number(use);
    return QUOTIENT_STEPS.contains(use.operator())
        && literals.is(use, (value, type) -> type.dtype == DType.REAL)
        && gives(use, rounded)
        && Flow.inputs(use.node()).anyMatch(each -> quotients.contains(each.name()))
        && Conventions.isWhole(2 * number)
        && Math.abs(number) <= MOST_BUCKETS;
  }

  private boolean scalesFunction(Use use) {
    return (use.operator().equals("Mul") || use.operator().equals("Div")) && isInFunction(use);
  }

  private boolean isInFunction(Use use) {
    return gives(use, guarded) && positive.contains(use.other().name());
  }

  /**
   * Whether a function that is run as a whole needs to know that this secret number is positive.
   */
  boolean needsSign(Use use) {
    return literals.number(use) > 0
        && TERMS.contains(use.operator())
        && (isInFunction(use)
            || (use.operator().equals("Div")
                && use.position() == 0
                && positive.contains(use.other().name())));
  }

  private static boolean gives(Use use, Set<String> names) {
    return Flow.results(use.node()).anyMatch(names::contains);
  }
}
