package io.crypten4j.nn.onnx.internal.graph;

import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads attributes, and lists those that each operator reads. A secret model's others stay with its
 * owner.
 */
public final class Attributes {
  private static final String SLIDING = "auto_pad dilations kernel_shape pads strides ";
  private static final Map<String, Set<String>> READ = new HashMap<>();

  private static final Set<String> REALS =
      words(
          "alpha beta bias clip cubic_coeff_a epsilon extrapolation_value gamma lambd max min momentum scale softcap value");
  private static final Set<String> REAL_LISTS = words("activation_alpha activation_beta scales");
  private static final Set<String> INTEGER_LISTS =
      words(
          "axes dilations ends kernel_shape output_padding output_shape pads perm scan_input_axes scan_input_directions scan_output_axes scan_output_directions split starts steps strides");
  private static final Set<String> TEXTS =
      words(
          "activation approximate auto_pad coordinate_transformation_mode direction equation keep_aspect_ratio_policy mode nearest_mode reduction update_rule");
  private static final Set<String> GRAPHS = words("body else_branch then_branch");

  static {
    add("Add And Div Equal Greater GreaterOrEqual Less LessOrEqual Mul Or Pow Sub Xor", "axis");
    add("Concat Flatten Gather GatherElements Hardmax LogSoftmax OneHot Softmax", "axis");
    add("ArgMax ArgMin", "axis keepdims select_last_index");
    add("AveragePool MaxPool", SLIDING + "ceil_mode count_include_pad storage_order");
    add("BatchNormalization", "epsilon momentum spatial training_mode");
    add("BitCast Cast", "to");
    add("Celu Elu LeakyRelu QLinearLeakyRelu Swish ThresholdedRelu", "alpha");
    add("Clip", "max min");
    add("Conv ConvInteger", SLIDING + "group");
    add("ConvTranspose", SLIDING + "group output_padding output_shape");
    add("CumProd CumSum", "exclusive reverse");
    add("DepthToSpace SpaceToDepth", "blocksize mode");
    add("Einsum", "equation");
    add("EyeLike", "dtype k");
    add("GatherND", "batch_dims");
    add("Gelu", "approximate");
    add("Gemm", "alpha beta transA transB");
    add("GroupNormalization", "epsilon num_groups");
    add(
        "DynamicQuantizeLSTM GRU LSTM RNN",
        "activation_alpha activation_beta activations clip direction hidden_size input_forget layout linear_before_reset");
    add("HardSigmoid", "alpha beta");
    add("If", "else_branch then_branch");
    add("InstanceNormalization", "epsilon");
    add("IsInf", "detect_negative detect_positive");
    add("LayerNormalization RMSNormalization", "axis epsilon stash_type");
    add("Loop SequenceMap", "body");
    add("LpNormalization", "axis p");
    add("LRN", "alpha beta bias size");
    add("MeanVarianceNormalization Squeeze Unsqueeze", "axes");
    add("Mod", "fmod");
    add("NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss", "ignore_index reduction");
    add("Pad", "axes mode pads value");
    add(
        "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare",
        "axes keepdims noop_with_empty_axes");
    add("Reshape", "allowzero");
    add(
        "Resize Upsample",
        "antialias axes coordinate_transformation_mode cubic_coeff_a exclude_outside extrapolation_value keep_aspect_ratio_policy mode nearest_mode scales");
    add("Scatter ScatterElements ScatterND", "axis reduction");
    add("Selu", "alpha gamma");
    add("Shape", "end start");
    add("Shrink", "bias lambd");
    add("Slice", "axes ends starts steps");
    add("Split", "axis num_outputs split");
    add("TopK", "axis k largest");
    add("Transpose", "perm");
    add("Trilu", "upper");
    add(
        "Attention",
        "is_causal kv_num_heads left_window_size q_num_heads qk_matmul_output_mode right_window_size scale softcap");
    add("BitShift", "direction");
    add("CausalConvWithState", "activation");
    add("LinearAttention", "kv_num_heads q_num_heads scale update_rule");
    add("Range", "stash_type");
    add("RotaryEmbedding", "interleaved num_heads rotary_embedding_dim");
    add(
        "Scan",
        "body num_scan_inputs scan_input_axes scan_input_directions scan_output_axes scan_output_directions");
    add("TensorScatter", "axis mode");

    add("ConcatFromSequence", "axis new_axis");
    add("SequenceEmpty", "dtype");
    add("SplitToSequence", "axis keepdims");

    add("DequantizeLinear", "axis block_size output_dtype");
    add("MatMulNBits", "K N bits block_size");
    add("QGemm", "alpha transA transB");
    add("QLinearAveragePool", SLIDING + "ceil_mode channels_last count_include_pad");
    add("QLinearConcat", "axis");
    add("QLinearConv", SLIDING + "channels_last group");
    add("QLinearGlobalAveragePool", "channels_last");
    add("QLinearSoftmax", "axis opset");
    add("QuantizeLinear", "axis block_size output_dtype precision");
  }

  private Attributes() {}

  private static Set<String> words(String text) {
    return Set.of(text.split(" "));
  }

  private static void add(String operators, String attributes) {
    words(operators).forEach(operator -> READ.put(operator, words(attributes)));
  }

  public static long integer(NodeProto node, String name, long otherwise) {
    return Graphs.attribute(node, name).map(AttributeProto::getI).orElse(otherwise);
  }

  public static double real(NodeProto node, String name, double otherwise) {
    return Graphs.attribute(node, name).map(found -> (double) found.getF()).orElse(otherwise);
  }

  public static String text(NodeProto node, String name, String otherwise) {
    return Graphs.attribute(node, name).map(found -> found.getS().toStringUtf8()).orElse(otherwise);
  }

  public static long[] integers(NodeProto node, String name, long... otherwise) {
    return Graphs.attribute(node, name)
        .map(found -> found.getIntsList().stream().mapToLong(Long::longValue).toArray())
        .orElse(otherwise);
  }

  public static double[] reals(NodeProto node, String name, double... otherwise) {
    return Graphs.attribute(node, name)
        .map(found -> found.getFloatsList().stream().mapToDouble(Float::doubleValue).toArray())
        .orElse(otherwise);
  }

  public static boolean isRead(NodeProto node, String attribute) {
    return READ.getOrDefault(node.getOpType(), Set.of()).contains(attribute);
  }

  /** The attributes that the node reads, each with just the field that is read. */
  public static List<AttributeProto> read(NodeProto node) {
    return READ.getOrDefault(node.getOpType(), Set.of()).stream()
        .sorted()
        .flatMap(name -> Graphs.attribute(node, name).stream())
        .map(Attributes::bare)
        .filter(each -> !(node.getOpType().equals("Gemm") && each.getF() == 1))
        .toList();
  }

  /** The node without subgraphs that it never runs. */
  static NodeProto withoutIdleGraphs(NodeProto node) {
    if (Graphs.subgraphs(node).isEmpty()) {
      return node;
    }
    return node.toBuilder().clearAttribute().addAllAttribute(read(node)).build();
  }

  /** The types are the standard's numbers for them. */
  private static AttributeProto bare(AttributeProto given) {
    String name = given.getName();
    AttributeProto.Builder bare = AttributeProto.newBuilder().setName(name);
    if (REALS.contains(name)) {
      bare.setType(1).setF(given.getF());
    } else if (TEXTS.contains(name)) {
      bare.setType(3).setS(given.getS());
    } else if (GRAPHS.contains(name)) {
      if (given.hasG()) {
        bare.setType(5).setG(given.getG());
      }
    } else if (REAL_LISTS.contains(name)) {
      bare.setType(6).addAllFloats(given.getFloatsList());
    } else if (INTEGER_LISTS.contains(name)) {
      bare.setType(7).addAllInts(given.getIntsList());
    } else if (name.equals("activations")) {
      bare.setType(8).addAllStrings(given.getStringsList());
    } else {
      bare.setType(2).setI(given.getI());
    }
    return bare.build();
  }
}
