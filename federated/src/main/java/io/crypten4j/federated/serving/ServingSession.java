package io.crypten4j.federated.serving;

import io.crypten4j.core.Session;
import io.crypten4j.core.TrafficLimitException;
import io.crypten4j.core.stock.Stock;
import io.crypten4j.nn.onnx.OnnxModel;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One session of the servers, with keys, masks and shares of the weights that no other has. Nothing
 * of it is kept once a member has gone.
 */
record ServingSession(Session mpc, ServingAgreement agreement, OnnxModel model) {
  static ServingSession shareModel(
      Session mpc, ServingAgreement agreement, @Nullable Ownership owned) {
    OnnxModel model =
        OnnxModel.secretFrom(agreement.owner(), () -> Objects.requireNonNull(owned).model());
    mpc.sync();
    return new ServingSession(mpc, agreement, model);
  }

  /** Answers batches until a server wishes to stop, and gives its name. */
  String serve(
      QueryQueue queue, int batchSize, @Nullable Meter meter, Supplier<Optional<String>> stopWish)
      throws InterruptedException {
    Terms terms = agreement.terms();
    Ordering ordering =
        new Ordering(mpc.party(0), queue, batchSize, terms.message().getMaxValues(), stopWish);
    BatchRunner runner = new BatchRunner(mpc, model, terms, queue, meter);
    Stock stock = Stock.of(mpc, agreement.stockBytes());
    while (ordering.stoppedBy().isEmpty()) {
      List<Query> batch = ordering.nextBatch();
      // A pause without queries must not use up the stock.
      if (!batch.isEmpty()) {
        requireTrafficLeft();
        stock.use(
            () -> {
              runner.run(batch);
              return batch;
            });
      }
    }
    return ordering.stoppedBy().orElseThrow();
  }

  /** What the servers have sent each other in this session and all before it. */
  long spentBytes() {
    return agreement.spentBytes() + mpc.cost().bytes();
  }

  /** The session's own count knows nothing of earlier ones. */
  private void requireTrafficLeft() {
    long limit = mpc.settings().trafficLimitBytes();
    if (spentBytes() > limit) {
      throw new TrafficLimitException(limit, "the service has sent that");
    }
  }
}
