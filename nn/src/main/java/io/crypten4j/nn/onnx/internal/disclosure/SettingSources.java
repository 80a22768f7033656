package io.crypten4j.nn.onnx.internal.disclosure;

import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.nn.onnx.internal.disclosure.Flow.Use;
import io.crypten4j.nn.onnx.internal.graph.Constants.Constant;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.DoubleStream;

/** Traces each operator's settings back to the constants and the inputs that decide them. */
public final class SettingSources {
  /** The most that happens to a value on its way to a setting. */
  private enum Route {
    /** It is moved, or combined element by element. */
    WHOLE,
    /** It is cut into parts. */
    CUT,
    /** Its elements are looked up, or reduced to fewer. */
    REDUCED,
    /** It meets an input's values, or an operator that shape arithmetic has no use for. */
    COMPUTED
  }

  private record Need(Route route, Use setting) {}

  /** Enough for the pads of eight dimensions. */
  private static final int LONGEST_LIST = 16;

  static final Set<String> ARITHMETIC =
      Set.of(
          "Abs",
          "Add",
          "And",
          "Ceil",
          "Clip",
          "Concat",
          "Div",
          "Equal",
          "Floor",
          "Greater",
          "GreaterOrEqual",
          "Less",
          "LessOrEqual",
          Flow.LINK,
          "Log",
          "Max",
          "Min",
          "Mod",
          "Mul",
          "Neg",
          "Not",
          "Or",
          "Pad",
          "Pow",
          "Reciprocal",
          "Round",
          "ScatterElements",
          "ScatterND",
          "Sign",
          "Sqrt",
          "Sub",
          "Sum",
          "Where",
          "Xor",
          "BitShift",
          "BitwiseAnd",
          "BitwiseNot",
          "BitwiseOr",
          "BitwiseXor",
          "ConcatFromSequence",
          "SequenceConstruct",
          "SequenceEmpty",
          "SequenceInsert");

  static final Set<String> CUTS =
      Set.of("SequenceAt", "SequenceErase", "Slice", "Split", "SplitToSequence", "Trilu");

  static final Set<String> REDUCTIONS =
      Set.of(
          "CumProd",
          "CumSum",
          "Gather",
          "GatherElements",
          "GatherND",
          "ReduceProd",
          "ReduceMax",
          "ReduceMin",
          "ReduceSum");

  private final Flow flow;
  private final Set<String> fromInputs;

  /** What serves as an index for something other than a setting. */
  private final Set<String> indices;

  private final Map<String, Need> needs = new HashMap<>();
  private final Deque<String> open = new ArrayDeque<>();

  public SettingSources(Flow flow, List<ValueInfoProto> inputs) {
    this.flow = flow;
    this.fromInputs = flow.after(inputs.stream().map(ValueInfoProto::getName));
    flow.nodes().stream()
        .flatMap(Flow::inputs)
        .filter(this::isSetting)
        .forEach(use -> raise(use.name(), new Need(Route.WHOLE, use)));
    while (!open.isEmpty()) {
      String name = open.remove();
      Need need = Objects.requireNonNull(needs.get(name));
      flow.producer(name).stream()
          .flatMap(flow::operands)
          .forEach(
              use -> {
                Route route = fromInputs.contains(name) ? Route.COMPUTED : route(use);
                // A list of axes stays one, whatever becomes of the sizes that it picks.
                boolean anew = flow.picksSizes(use) || route.compareTo(need.route()) > 0;
                raise(use.name(), anew ? new Need(route, need.setting()) : need);
              });
    }
    indices =
        flow.before(
            flow.nodes().stream()
                .flatMap(Flow::inputs)
                .filter(use -> use.isIndex() && !needs(use))
                .map(Use::name),
            use -> Flow.MOVES.contains(use.operator()));
  }

  /** An exponent that the model alone decides may be secret. */
  private boolean isSetting(Use use) {
    return use.isListedSetting()
        && flow.readsValues(use)
        && (!use.operator().equals("Pow") || fromInputs.contains(use.name()));
  }

  private static Route route(Use use) {
    String operator = use.operator();
    if (Flow.MOVES.contains(operator) || ARITHMETIC.contains(operator) || use.isIndex()) {
      return Route.WHOLE;
    }
    return CUTS.contains(operator)
        ? Route.CUT
        : REDUCTIONS.contains(operator) ? Route.REDUCED : Route.COMPUTED;
  }

  private void raise(String name, Need need) {
    Need before = needs.get(name);
    if (before == null || before.route().compareTo(need.route()) < 0) {
      needs.put(name, need);
      open.add(name);
    }
  }

  /** The setting that a value helps to decide. */
  public Optional<Use> settingOf(String name) {
    return Optional.ofNullable(needs.get(name)).map(Need::setting);
  }

  /** Why these inputs cannot all be secret. */
  public Optional<String> inputRefusal(List<ValueInfoProto> inputs) {
    return inputs.stream()
        .map(ValueInfoProto::getName)
        .flatMap(
            name ->
                settingOf(name)
                    .map(setting -> refusal(setting, "the values of the input '" + name + "'"))
                    .stream())
        .findFirst();
  }

  static String refusal(Use setting, String cause) {
    return Graphs.describe(setting.node())
        + ": its input '"
        + setting.name()
        + "' is a setting and must be public, but depends on "
        + cause;
  }

  /** Whether this use is a setting, or a step on the way to one. */
  boolean needs(Use use) {
    return isSetting(use)
        || (flow.isOperand(use) && Flow.results(use.node()).anyMatch(needs::containsKey));
  }

  /**
   * Whether a constant that decides a setting is itself one, and not a weight.
   *
   * @param alsoData whether the model computes its results with it too
   */
  boolean isLiteral(Constant constant, boolean alsoData, Conventions conventions) {
    Need need = Objects.requireNonNull(needs.get(constant.name()));
    PlainTensor values = constant.values();
    // Exporters merge equal literals, such as an exponent and a factor of 2.
    if (conventions.isPattern(values) || marksBags(constant)) {
      return true;
    }
    // An index may be both read and written at, but must then be needed whole.
    boolean alsoIndex = indices.contains(constant.name());
    if (alsoData || need.route() == Route.COMPUTED || (alsoIndex && need.route() != Route.WHOLE)) {
      return false;
    }
    double[] elements = values.toDoubles();
    boolean list = elements.length <= LONGEST_LIST;
    if (!DoubleStream.of(elements).allMatch(Conventions::isWhole) && constant.looksLearnt()) {
      return list
          && need.route() == Route.WHOLE
          && Set.of("Resize", "Upsample").contains(need.setting().operator());
    }
    return elements.length == 1
        || (list
            && (need.route() == Route.CUT
                || DoubleStream.of(elements).allMatch(conventions::isCommon)))
        || (need.route() == Route.WHOLE && (list || values.dtype() != DType.REAL));
  }

  /**
   * Where bags of rows begin: a list that is only cut up for settings, whatever else the cuts then
   * serve.
   */
  boolean marksBags(Constant constant) {
    Need need = needs.get(constant.name());
    return need != null
        && need.route() == Route.CUT
        && Conventions.areOffsets(constant.values())
        && flow.uses(constant.name()).stream()
            .filter(flow::readsValues)
            .allMatch(use -> use.operator().equals("Slice") && needs(use));
  }
}
