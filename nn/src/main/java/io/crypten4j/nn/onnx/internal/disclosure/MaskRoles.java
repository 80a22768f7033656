package io.crypten4j.nn.onnx.internal.disclosure;

import io.crypten4j.core.DType;
import io.crypten4j.nn.onnx.internal.disclosure.Flow.Use;
import io.crypten4j.nn.onnx.internal.graph.Constants.Constant;
import io.crypten4j.nn.onnx.internal.graph.ScaleInputs;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Recognises attention's masks and its scale, and bounds that stand for infinity. */
final class MaskRoles {
  /** An additive mask is zeros and one number at least this far below. */
  static final double MASKED = -1e4;

  /** No secret is this large at the default precision. */
  private static final double OUT_OF_RANGE = 0x1p30;

  private static final Set<String> RANKINGS =
      Set.of("ArgMax", "LogSoftmax", "MaxPool", "ReduceLogSumExp", "ReduceMax", "Softmax", "TopK");

  private static final Set<String> CHOICES =
      Set.of(
          "Clip",
          "Equal",
          "Greater",
          "GreaterOrEqual",
          "Less",
          "LessOrEqual",
          "Max",
          "Min",
          "Pad",
          "Where");

  private static final Set<String> STEPS =
      Set.of(
          "Add",
          "And",
          "Concat",
          "Div",
          "Gather",
          Flow.LINK,
          "Mul",
          "ScatterND",
          "Slice",
          "Sub",
          "Sum",
          "Trilu");

  private final Flow flow;
  private final Literals literals;
  private final Set<String> scores;
  private final Set<String> attention;
  private final Map<String, Double> soleValues = new HashMap<>();

  MaskRoles(Flow flow, Literals literals) {
    this.flow = flow;
    this.literals = literals;
    scores =
        flow.before(
            flow.nodes().stream().flatMap(Flow::inputs).filter(MaskRoles::isRanked).map(Use::name),
            use ->
                Flow.MOVES.contains(use.operator())
                    || STEPS.contains(use.operator())
                    || CHOICES.contains(use.operator()));
    attention =
        flow.before(
            scores.stream()
                .flatMap(name -> flow.producer(name).stream())
                .filter(this::isProductOfData)
                .flatMap(node -> node.getInputList().stream()),
            use -> Flow.MOVES.contains(use.operator()));
  }

  private static boolean isRanked(Use use) {
    return isAttentionMask(use) || (use.position() == 0 && RANKINGS.contains(use.operator()));
  }

  private static boolean isAttentionMask(Use use) {
    return use.operator().equals("Attention") && use.position() == 3;
  }

  private boolean isProductOfData(NodeProto node) {
    return Set.of("Einsum", "MatMul").contains(node.getOpType())
        && Flow.inputs(node).allMatch(use -> literals.at(use).isEmpty());
  }

  boolean isPublic(Use use) {
    if (literals.at(use).isEmpty()
        || Flow.MOVES.contains(use.operator())
        || use.operator().equals("Slice")) {
      return false;
    }
    boolean scored = isAttentionMask(use) || Flow.results(use.node()).anyMatch(scores::contains);
    return isMask(use, scored)
        || literals.passes(use, "triangle", Conventions::isTriangle)
        || switch (use.operator()) {
          case "Where" ->
              use.position() > 0
                  && literals.number(use) == 0
                  && isMask(new Use(use.node(), 3 - use.position()), scored);
          case "Sub" -> scored && use.position() == 0 && literals.number(use) == 1;
          case "And" -> scored && literals.number(use) == 1;
          case "Trilu" -> literals.number(use) == 1;
          case "Div", "Mul" -> isScale(use, scored);
          default -> isScaleOfMask(use);
        };
  }

  /** Calibration on masked scores spreads the mask's number over the steps of a quantised type. */
  private boolean isScaleOfMask(Use use) {
    return ScaleInputs.isScale(use.node(), use.position())
        && literals
            .at(use)
            .filter(
                scale ->
                    scale.values().shape().numel() == 1 && scale.values().item() >= OUT_OF_RANGE)
            .isPresent();
  }

  private boolean isMask(Use use, boolean scored) {
    Constant constant =
        literals.at(use).filter(found -> found.type().dtype == DType.REAL).orElse(null);
    if (constant == null) {
      return false;
    }
    double value =
        soleValues.computeIfAbsent(
            constant.name(), name -> Conventions.soleValue(constant.values()));
    double size = Math.abs(value);
    boolean chosen = CHOICES.contains(use.operator());
    return Conventions.isRound(value, constant.type())
        && ((scored && value <= MASKED)
            || (chosen && size >= OUT_OF_RANGE)
            || (value < 0 ? size >= Conventions.ENDLESS : Double.isInfinite(size)));
  }

  /** One over the root of a head's size, on the scores or on the queries and keys. */
  private boolean isScale(Use use, boolean scored) {
    boolean placed =
        (scored && flow.producer(use.other().name()).filter(this::isProductOfData).isPresent())
            || Flow.results(use.node()).anyMatch(attention::contains);
    boolean divides = use.operator().equals("Div");
    double root = divides ? literals.number(use) : 1 / literals.number(use);
    return placed && (!divides || use.position() == 1) && Conventions.isRootOfHeadSize(root);
  }
}
