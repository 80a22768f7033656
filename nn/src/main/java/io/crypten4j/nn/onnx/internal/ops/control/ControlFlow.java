package io.crypten4j.nn.onnx.internal.ops.control;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.spi.resources.SizeLimit;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import io.crypten4j.nn.onnx.internal.call.SequenceHandles;
import io.crypten4j.nn.onnx.internal.call.TensorSequence;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Operators that run subgraphs. Which steps run never depends on a secret. */
public final class ControlFlow {
  private static final int MAX_ITERATIONS = 1_000_000;

  private ControlFlow() {}

  public static void addTo(OperatorTable table) {
    table.addMultiple("If", ControlFlow::choose);
    table.addMultiple("Loop", ControlFlow::loop, 0, 1);
  }

  /** On a secret condition both branches run. */
  private static List<Tensor> choose(Call call) {
    Tensor condition = call.input(0).reshape();
    if (!condition.isSecret()) {
      return call.runSubgraph(
          condition.plain().item() != 0 ? "then_branch" : "else_branch", List.of());
    }
    List<Tensor> then = call.runSubgraph("then_branch", List.of());
    List<Tensor> otherwise = call.runSubgraph("else_branch", List.of());
    return chooseEach(call.sequences(), condition, then, otherwise);
  }

  private static List<Tensor> chooseEach(
      SequenceHandles sequences, Tensor condition, List<Tensor> then, List<Tensor> otherwise) {
    requireAlike(then.size() == otherwise.size());
    return IntStream.range(0, then.size())
        .mapToObj(i -> chooseOne(sequences, condition, then.get(i), otherwise.get(i)))
        .toList();
  }

  private static Tensor chooseOne(
      SequenceHandles sequences, Tensor condition, Tensor then, Tensor otherwise) {
    Optional<TensorSequence> first = sequences.behind(then);
    Optional<TensorSequence> second = sequences.behind(otherwise);
    requireAlike(first.isPresent() == second.isPresent() && then.shape().equals(otherwise.shape()));
    return first.isEmpty()
        ? Tensor.where(condition, then, otherwise)
        : sequences.of(
            chooseEach(
                sequences, condition, first.get().elements(), second.orElseThrow().elements()));
  }

  private static void requireAlike(boolean alike) {
    if (!alike) {
      throw new IllegalArgumentException(
          "its condition is secret, so both branches must give the same shapes");
    }
  }

  private static List<Tensor> loop(Call call) {
    long trips = call.hasInput(0) ? NodeArguments.integer(call, 0) : Long.MAX_VALUE;
    boolean going = !call.hasInput(1) || NodeArguments.integer(call, 1) != 0;
    Tensor condition = call.hasInput(1) ? call.input(1) : Tensor.scalar(1).to(DType.BOOL);
    List<Tensor> carried =
        IntStream.range(2, call.inputCount()).mapToObj(call::tensorOrSequence).toList();
    List<List<Tensor>> scanned = new ArrayList<>();
    for (long trip = 0; trip < trips && going; trip++) {
      if (trip == MAX_ITERATIONS) {
        throw new IllegalArgumentException(
            "it has not ended after " + MAX_ITERATIONS + " iterations");
      }
      Stream<Tensor> counters = Stream.of(Tensor.ofLongs(trip).reshape(), condition);
      List<Tensor> results =
          call.runSubgraph("body", Stream.concat(counters, carried.stream()).toList());
      condition = results.get(0);
      going = !call.hasInput(1) || isTrue(condition);
      scanned.add(
          call.sequences().onlyTensors(results.subList(1 + carried.size(), results.size())));
      // The stack of all iterations must fit, so there is no need to wait for it.
      scanned.get(0).forEach(each -> SizeLimit.check(scanned.size(), each.numel()));
      carried = results.subList(1, 1 + carried.size());
    }
    List<Tensor> outputs = new ArrayList<>(carried);
    for (int i = 0; outputs.size() < call.outputCount(); i++) {
      int position = i;
      outputs.add(
          scanned.isEmpty()
              ? Tensor.zeros(0)
              : Tensor.stack(0, scanned.stream().map(each -> each.get(position)).toList()));
    }
    return outputs;
  }

  private static boolean isTrue(Tensor condition) {
    if (condition.isSecret()) {
      throw new IllegalArgumentException(
          "its condition depends on a secret, which the number of iterations would disclose");
    }
    return condition.plain().item() != 0;
  }
}
