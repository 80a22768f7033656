package io.crypten4j.nn.onnx.internal.generation;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.OneHot;
import io.crypten4j.core.spi.words.layout.Shapes;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.ops.attention.AttentionOperator;
import io.crypten4j.nn.onnx.internal.run.Interceptor;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a decoder's graph. It opens only the new part of the cache, and puts off what it can.
 */
final class DecodingRun implements Interceptor {
  /** These give elements of their first input, wherever the other inputs are public. */
  private static final Set<String> MOVES =
      Set.of(
          "Expand",
          "Flatten",
          "Gather",
          "Identity",
          "Reshape",
          "Slice",
          "Split",
          "Squeeze",
          "Transpose",
          "Unsqueeze");

  private final boolean shallow;
  private final DecodingProducts products;
  private final String embedding;
  private final @Nullable Tensor hot;
  private final Pending pending = new Pending();
  private final CacheFlow cache = new CacheFlow();

  /**
   * A run that has not begun.
   *
   * @param embedding the output of the node that looks the token up
   * @param hot the token as booleans, if it came as those
   */
  DecodingRun(boolean shallow, String embedding, @Nullable Tensor hot) {
    this.shallow = shallow;
    this.products = new DecodingProducts(shallow);
    this.embedding = embedding;
    this.hot = hot;
  }

  void enter(String name, CachedTensor past, Map<String, Tensor> scope) {
    cache.enter(name, past, scope);
  }

  CachedTensor leave(String name, Tensor present) {
    return cache.leave(name, pending.rounded(pending.scaled(name, present)));
  }

  /** An output with its factor applied. It may be unrounded if the run is shallow. */
  Tensor scaled(String name, Tensor output) {
    Tensor scaled = pending.scaled(name, output);
    return shallow ? scaled : pending.rounded(scaled);
  }

  @Override
  public List<Tensor> run(
      NodeProto node, Call call, Map<String, Tensor> scope, Supplier<List<Tensor>> ordinary) {
    NodeRun run = new NodeRun(node, call, scope, ordinary, pending);
    if (Set.of("Shape", "Size").contains(run.operator())) {
      return ordinary.get();
    }
    return cache
        .run(run)
        .or(() -> lookUp(run))
        .or(() -> move(run))
        .or(() -> putOff(run))
        .or(() -> putOffSecretScale(run))
        .or(() -> matmul(run))
        .or(() -> products.gemm(run))
        .or(() -> attention(run))
        .or(() -> shallow ? ShallowNodes.run(run) : Optional.empty())
        .orElseGet(run::asUsual);
  }

  /** A secret index that is out of range, such as a position past the last, raises the alarm. */
  private Optional<List<Tensor>> lookUp(NodeRun run) {
    if (!run.operator().equals("Gather")
        || !run.raw(1).isSecret()
        || run.raw(0).dim() != 2
        || run.raw(0).dtype() != DType.REAL
        || run.call().integer("axis", 0) != 0) {
      return Optional.empty();
    }
    Tensor table = run.settled(0);
    Tensor index = run.raw(1);
    int count = table.size(0);
    Tensor rows;
    if (!run.node().getOutput(0).equals(embedding)) {
      rows = Tensor.of(OneHot.required(Value.of(index.add(index.lt(0).mul(count)).oneHot(count))));
    } else {
      rows = hot == null ? index.oneHot(count) : hot.pad(0, count - hot.numel());
    }
    return run.giving(
        rows.reshape(index.numel(), count)
            .matmul(table)
            .reshape(index.unsqueeze(-1).shape().with(-1, table.size(1))));
  }

  private Optional<List<Tensor>> move(NodeRun run) {
    boolean moves =
        MOVES.contains(run.operator())
            && IntStream.range(1, run.node().getInputCount())
                .noneMatch(i -> run.has(i) && run.raw(i).isSecret());
    if (!(Graphs.isCastToReals(run.node()) || moves) || !run.isFinite(0)) {
      return Optional.empty();
    }
    return passedOn(run, 0, 1, cache.moved(run));
  }

  /** A public factor waits, and a mask that masks nothing is left out. */
  private Optional<List<Tensor>> putOff(NodeRun run) {
    switch (run.operator()) {
      case "Add", "Div", "Mul" -> {
        if (!run.has(1)) {
          // It stands for a whole function.
          return Optional.empty();
        }
        int side = run.raw(0).isSecret() || run.operator().equals("Div") ? 0 : 1;
        Tensor other = run.raw(1 - side);
        if (!run.isFinite(side) || other.isSecret() || !fits(other, run.raw(side))) {
          return Optional.empty();
        }
        if (run.operator().equals("Add")) {
          return isAlways(other, 0)
              ? passedOn(run, side, 1, List.of(run.raw(side)))
              : Optional.empty();
        }
        double number = other.numel() == 1 ? other.plain().item() : Double.NaN;
        double factor = run.operator().equals("Div") ? 1 / number : number;
        return Pending.canWait(factor * run.factor(side))
            ? passedOn(run, side, factor, List.of(run.raw(side)))
            : Optional.empty();
      }
      case "Where" -> {
        int side = isAlways(run.raw(0), 1) ? 1 : isAlways(run.raw(0), 0) ? 2 : 0;
        return side > 0
                && run.isFinite(side)
                && fits(run.raw(0), run.raw(side))
                && fits(run.raw(3 - side), run.raw(side))
            ? passedOn(run, side, 1, List.of(run.raw(side)))
            : Optional.empty();
      }
      case "IsNaN" -> {
        // The guard of a softmax has its scores as a second input.
        return run.isFinite(run.node().getInputCount() - 1)
            ? run.giving(Tensor.full(run.raw(0).shape(), 0).to(DType.BOOL))
            : Optional.empty();
      }
      default -> {
        return Optional.empty();
      }
    }
  }

  /** An unusual scale of attention is secret. */
  private Optional<List<Tensor>> putOffSecretScale(NodeRun run) {
    if (!run.operator().equals("Mul")
        || !run.has(1)
        || !cache.holds(run.name(0))
        || pending.secretFactor(run.name(0)).isPresent()
        || !run.isFinite(0)
        || run.raw(1).numel() != 1
        || !fits(run.raw(1), run.raw(0))) {
      return Optional.empty();
    }
    pending.setSecretFactor(run.node().getOutput(0), run.settled(1).reshape());
    return passedOn(run, 0, 1, List.of(run.raw(0)));
  }

  private Optional<List<Tensor>> passedOn(
      NodeRun run, int input, double factor, List<Tensor> results) {
    for (String output : run.node().getOutputList()) {
      pending.setFactor(output, factor * run.factor(input));
      pending
          .secretFactor(run.name(input))
          .ifPresent(secret -> pending.setSecretFactor(output, secret));
      cache.follow(run.name(input), output);
    }
    return Optional.of(results);
  }

  private static boolean fits(Tensor part, Tensor whole) {
    return Shapes.broadcast("broadcast", part.shape(), whole.shape()).equals(whole.shape());
  }

  private static boolean isAlways(Tensor x, double value) {
    return !x.isSecret() && DoubleStream.of(x.plain().toDoubles()).allMatch(each -> each == value);
  }

  private Optional<List<Tensor>> matmul(NodeRun run) {
    if (!run.operator().equals("MatMul") || run.raw(0).dim() < 2 || run.raw(1).dim() < 2) {
      return Optional.empty();
    }
    double factor = run.factor(0) * run.factor(1);
    if (!Pending.canWait(factor) || !(shallow || cache.holds(run.name(1)))) {
      return run.giving(products.matmul(run.settled(0), run.settled(1)));
    }
    pending.setFactor(run.node().getOutput(0), factor);
    Tensor left = run.rounded(0);
    for (int side = 0; side < 2; side++) {
      left = pending.secretFactor(run.name(side)).map(left::mul).orElse(left);
    }
    return run.giving(products.matmul(left, run.rounded(1)));
  }

  private Optional<List<Tensor>> attention(NodeRun run) {
    if (!run.operator().equals("Attention")
        || !(cache.holds(run.name(1)) || cache.holds(run.name(4)))) {
      return Optional.empty();
    }
    run.settleAll();
    run.node().getOutputList().stream()
        .skip(1)
        .limit(2)
        .forEach(present -> cache.follow(run.name(4), present));
    return Optional.of(AttentionOperator.apply(run.call(), new CachedAttention(shallow, pending)));
  }
}
