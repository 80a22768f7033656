package io.crypten4j.test.cases;

import io.crypten4j.autograd.ConvOptions;
import io.crypten4j.autograd.LossReduction;
import io.crypten4j.autograd.PadMode;
import io.crypten4j.autograd.PoolOptions;
import io.crypten4j.autograd.Ranked;
import io.crypten4j.autograd.Tensor;
import java.util.List;
import java.util.Locale;

/** PyTorch's functions by name, with its defaults. */
final class TorchOps {
  private TorchOps() {}

  static List<Tensor> apply(String op, Call c) {
    Tensor x = c.x();
    return switch (op) {
      case "max" -> c.has("dim") ? both(x.max(c.dim(0), c.keepdim())) : List.of(x.max());
      case "min" -> c.has("dim") ? both(x.min(c.dim(0), c.keepdim())) : List.of(x.min());
      case "median" -> c.has("dim") ? both(x.median(c.dim(0), c.keepdim())) : List.of(x.median());
      case "sort" -> both(x.sort(c.dim(-1), c.flag("descending", false)));
      case "topk" -> both(x.topk(c.integer("k", 1), c.dim(-1), c.flag("largest", true)));
      case "unbind" -> x.unbind(c.dim(0));
      case "split" ->
          c.named().get("split_size_or_sections").isJsonArray()
              ? x.split(c.ints("split_size_or_sections"), c.dim(0))
              : x.split(c.integer("split_size_or_sections", 1), c.dim(0));
      default -> List.of(elementwise(op, c, x));
    };
  }

  private static List<Tensor> both(Ranked ranked) {
    return List.of(ranked.values(), ranked.indices());
  }

  private static Tensor elementwise(String op, Call c, Tensor x) {
    return switch (op) {
      case "add" -> x.add(c.tensor(1));
      case "sub" -> x.sub(c.tensor(1));
      case "mul" -> x.mul(c.tensor(1));
      case "div" -> x.div(c.tensor(1));
      case "matmul" -> x.matmul(c.tensor(1));
      case "dot" -> x.dot(c.tensor(1));
      case "outer" -> x.outer(c.tensor(1));
      case "gt" -> x.gt(c.tensor(1));
      case "ge" -> x.ge(c.tensor(1));
      case "lt" -> x.lt(c.tensor(1));
      case "le" -> x.le(c.tensor(1));
      case "eq" -> x.eq(c.tensor(1));
      case "ne" -> x.ne(c.tensor(1));
      case "maximum" -> x.maximum(c.tensor(1));
      case "minimum" -> x.minimum(c.tensor(1));
      case "trace" -> x.trace();
      case "neg" -> x.neg();
      case "square" -> x.square();
      case "abs" -> x.abs();
      case "relu" -> x.relu();
      case "relu6" -> x.relu6();
      case "sign" -> x.sign();
      case "floor" -> x.floor();
      case "ceil" -> x.ceil();
      case "exp" -> x.exp();
      case "sigmoid" -> x.sigmoid();
      case "tanh" -> x.tanh();
      case "erf" -> x.erf();
      case "sin" -> x.sin();
      case "cos" -> x.cos();
      case "silu" -> x.silu();
      case "softplus" -> x.softplus();
      case "log" -> x.log();
      case "sqrt" -> x.sqrt();
      case "rsqrt" -> x.rsqrt();
      case "reciprocal" -> x.reciprocal();
      case "hardtanh" -> x.hardtanh(c.number("min_val", -1), c.number("max_val", 1));
      case "leaky_relu" -> x.leakyRelu(c.number("negative_slope", 0.01));
      case "elu" -> x.elu(c.number("alpha", 1));
      case "gelu" -> c.text("approximate", "none").equals("tanh") ? x.geluTanh() : x.gelu();
      case "clamp" ->
          x.clamp(
              c.number("min", Double.NEGATIVE_INFINITY), c.number("max", Double.POSITIVE_INFINITY));
      case "where" -> Tensor.where(x, c.tensor(1), c.tensor(2));
      case "pow" -> x.pow(c.number(1));
      default -> reduction(op, c, x);
    };
  }

  private static Tensor reduction(String op, Call c, Tensor x) {
    int correction = c.integer("correction", c.flag("unbiased", true) ? 1 : 0);
    return switch (op) {
      case "sum" -> x.sum(c.dims(), c.keepdim());
      case "mean" -> x.mean(c.dims(), c.keepdim());
      case "prod" -> c.has("dim") ? x.prod(c.dim(0), c.keepdim()) : x.prod();
      case "cumsum" -> x.cumsum(c.dim(0));
      case "var" -> x.var(c.dims(), correction, c.keepdim());
      case "std" -> x.std(c.dims(), correction, c.keepdim());
      case "norm" -> x.norm(c.number("p", 2), c.dims(), c.keepdim());
      case "cosine_similarity" -> x.cosineSimilarity(c.tensor(1), c.dim(1));
      case "argmax" -> c.has("dim") ? x.argmax(c.dim(0), c.keepdim()) : x.argmax();
      case "argmin" -> c.has("dim") ? x.argmin(c.dim(0), c.keepdim()) : x.argmin();
      case "softmax" -> x.softmax(c.dim(-1));
      case "log_softmax" -> x.logSoftmax(c.dim(-1));
      case "logsumexp" -> x.logsumexp(c.dim(-1), c.keepdim());
      default -> movement(op, c, x);
    };
  }

  private static Tensor movement(String op, Call c, Tensor x) {
    int start = c.integer("start", 0);
    int end = c.integer("end", Integer.MAX_VALUE);
    return switch (op) {
      case "reshape" -> x.reshape(c.ints("shape"));
      case "flatten" -> x.flatten(c.integer("start_dim", 0), c.integer("end_dim", -1));
      case "squeeze" -> x.squeeze(c.dims());
      case "unsqueeze" -> x.unsqueeze(c.dim(0));
      case "transpose" -> x.transpose(c.integer("dim0", 0), c.integer("dim1", 1));
      case "permute" -> x.permute(c.ints("dims"));
      case "flip" -> x.flip(c.ints("dims"));
      case "roll" -> roll(x, c.ints("shifts"), c.ints("dims"));
      case "narrow" -> x.narrow(c.dim(0), start, c.integer("length", 0));
      case "expand" -> x.expand(c.ints("size"));
      case "repeat" -> x.repeat(c.ints("repeats"));
      case "unfold" ->
          x.unfold(c.integer("dimension", 0), c.integer("size", 1), c.integer("step", 1));
      case "slice" -> x.slice(c.dim(0), start, end, c.integer("step", 1));
      case "slice_scatter" ->
          x.sliceScatter(c.tensor(1), c.dim(0), start, end, c.integer("step", 1));
      case "select" -> x.select(c.dim(0), c.integer("index", 0));
      case "tril" -> x.tril(c.integer("diagonal", 0));
      case "triu" -> x.triu(c.integer("diagonal", 0));
      case "pad" ->
          c.text("mode", "constant").equals("constant")
              ? x.pad(c.ints("pad"), c.number("value", 0))
              : x.pad(c.ints("pad"), PadMode.valueOf(c.text("mode", "").toUpperCase(Locale.ROOT)));
      case "cat" -> Tensor.cat(c.dim(0), c.tensors());
      case "stack" -> Tensor.stack(c.dim(0), c.tensors());
      case "gather" -> x.gather((int) c.number(1), c.tensor(2));
      case "index_select" -> x.indexSelect((int) c.number(1), c.tensor(2));
      case "take" -> c.has("dim") ? x.take(c.tensor(1), c.dim(0)) : x.take(c.tensor(1));
      case "scatter" -> x.scatter((int) c.number(1), c.tensor(2), c.tensor(3));
      case "scatter_add" -> x.scatterAdd((int) c.number(1), c.tensor(2), c.tensor(3));
      case "index_add" -> x.indexAdd((int) c.number(1), c.tensor(2), c.tensor(3));
      default -> layer(op, c, x);
    };
  }

  private static Tensor roll(Tensor x, int[] shifts, int[] dims) {
    Tensor rolled = dims.length == 0 ? x.roll(shifts[0]) : x;
    for (int i = 0; i < dims.length; i++) {
      rolled = rolled.roll(shifts[i], dims[i]);
    }
    return rolled;
  }

  private static Tensor layer(String op, Call c, Tensor x) {
    Tensor second = c.tensor(1);
    Tensor third = c.tensor(2);
    double epsilon = c.number("eps", 1e-5);
    LossReduction reduction =
        LossReduction.valueOf(c.text("reduction", "mean").toUpperCase(Locale.ROOT));
    return switch (op) {
      case "linear" -> third == null ? x.linear(second) : x.linear(second, third);
      case "conv1d" -> x.conv1d(second, third, conv(c));
      case "conv2d" -> x.conv2d(second, third, conv(c));
      case "conv3d" -> x.conv3d(second, third, conv(c));
      case "conv_transpose1d" -> x.convTranspose1d(second, third, conv(c));
      case "conv_transpose2d" -> x.convTranspose2d(second, third, conv(c));
      case "max_pool1d" -> x.maxPool1d(pool(c));
      case "max_pool2d" -> x.maxPool2d(pool(c));
      case "avg_pool1d" -> x.avgPool1d(pool(c));
      case "avg_pool2d" -> x.avgPool2d(pool(c));
      case "adaptive_avg_pool2d" -> x.adaptiveAvgPool2d(c.ints("output_size"));
      case "adaptive_max_pool2d" -> x.adaptiveMaxPool2d(c.ints("output_size"));
      case "batch_norm" -> x.batchNorm(second, third, epsilon);
      case "layer_norm" -> x.layerNorm(second, third, epsilon);
      case "group_norm" -> x.groupNorm(c.integer("num_groups", 1), second, third, epsilon);
      case "embedding" -> x.embedding(second);
      case "one_hot" -> x.oneHot(c.integer("num_classes", 0));
      case "scaled_dot_product_attention" ->
          c.tensor(3) == null
              ? x.scaledDotProductAttention(second, third, c.flag("is_causal", false))
              : x.scaledDotProductAttention(second, third, c.tensor(3));
      case "mse_loss" -> x.mseLoss(second, reduction);
      case "l1_loss" -> x.l1Loss(second, reduction);
      case "cross_entropy" -> x.crossEntropy(second, reduction);
      case "nll_loss" -> x.nllLoss(second, reduction);
      case "binary_cross_entropy" -> x.binaryCrossEntropy(second, reduction);
      case "binary_cross_entropy_with_logits" -> x.binaryCrossEntropyWithLogits(second, reduction);
      default -> throw new IllegalArgumentException("the runner does not know '" + op + "'");
    };
  }

  private static ConvOptions conv(Call c) {
    return ConvOptions.defaults()
        .withStride(c.ints("stride", 1))
        .withPadding(c.ints("padding", 0))
        .withDilation(c.ints("dilation", 1))
        .withOutputPadding(c.ints("output_padding", 0))
        .withGroups(c.integer("groups", 1));
  }

  private static PoolOptions pool(Call c) {
    return PoolOptions.kernel(c.ints("kernel_size"))
        .withStride(c.ints("stride", c.ints("kernel_size")))
        .withPadding(c.ints("padding", 0))
        .withDilation(c.ints("dilation", 1))
        .withCeilMode(c.flag("ceil_mode", false))
        .withCountIncludePad(c.flag("count_include_pad", true));
  }
}
