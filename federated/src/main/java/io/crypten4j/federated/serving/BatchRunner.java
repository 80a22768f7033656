package io.crypten4j.federated.serving;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.ArithmeticSharedTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.TrafficLimitException;
import io.crypten4j.federated.internal.wire.ServingAnswer;
import io.crypten4j.federated.internal.wire.ServingInput;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.spi.OnnxAccess;
import io.grpc.Status;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Answers a batch. Queries are never stacked into one tensor, since a model may mix its rows or fix
 * their number. Each is planned by itself, and the session runs the plans in shared rounds.
 */
record BatchRunner(
    Session mpc, OnnxModel model, Terms terms, QueryQueue queue, @Nullable Meter meter) {
  void run(List<Query> batch) {
    Map<Query, List<ArithmeticSharedTensor>> planned = new LinkedHashMap<>();
    for (Query query : batch) {
      try {
        planned.put(query, plan(query));
      } catch (PeerException | TrafficLimitException e) {
        throw e;
      } catch (RuntimeException e) {
        // Planning sees shapes alone, so every server fails at the same operation. If it is the
        // session that has failed, this throws, and the query is not blamed.
        mpc.sync();
        queue.refuse(
            query,
            Status.INVALID_ARGUMENT.withDescription(
                "the model cannot run on these shapes: " + e.getMessage()));
      }
    }
    if (planned.isEmpty()) {
      return;
    }
    Iterator<ServingAnswer> answers =
        Answers.revealShares(mpc, List.copyOf(planned.values())).iterator();
    Map<Query, ServingAnswer> answered = new LinkedHashMap<>();
    planned.keySet().forEach(query -> answered.put(query, answers.next()));
    answered.keySet().retainAll(Set.copyOf(queue.stillWanted(answered.keySet())));
    // The other servers' shares are uniformly random without the owner's.
    Map<Query, Status> unpaid = meter == null ? Map.of() : meter.charge(answered);
    unpaid.forEach(queue::refuse);
    answered.keySet().removeAll(unpaid.keySet());
    answered.forEach((query, answer) -> ServiceAudit.answer(mpc, query, answer));
    answered.forEach(queue::answer);
  }

  private List<ArithmeticSharedTensor> plan(Query query) {
    Map<String, Tensor> inputs = new LinkedHashMap<>();
    for (int i = 0; i < terms.inputs().size(); i++) {
      ServingInput input = terms.inputs().get(i);
      inputs.put(
          input.getName(),
          new InputWords(input)
              .adopt(mpc, query.shares.get(i), ServingMessages.shape(query.header.getShapes(i))));
    }
    Collection<Tensor> outputs = Tensor.noGrad(() -> OnnxAccess.coded(model).run(inputs)).values();
    if (outputs.stream().mapToLong(Tensor::numel).sum() > ServingMessages.MAX_WORDS) {
      throw new IllegalArgumentException(
          "the answer has over " + ServingMessages.MAX_WORDS + " values");
    }
    return outputs.stream().map(this::shared).toList();
  }

  /** An output that follows from shapes or public constants alone is plain. */
  private ArithmeticSharedTensor shared(Tensor output) {
    return output.isSecret() ? output.shared() : mpc.share(mpc.party(0), output::plain);
  }
}
