package io.crypten4j.examples;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.keeper.BadRequestException;
import io.crypten4j.core.keeper.Handlers;
import io.crypten4j.core.keeper.KeeperOptions;
import io.crypten4j.core.keeper.RequestType;
import io.crypten4j.core.keeper.SessionKeeper;
import io.crypten4j.core.keeper.SessionUnavailableException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;

/**
 * A shop's request threads score baskets with a vendor's model, through one session. The vendor
 * never sees a basket or a score, and the shop never sees the weights.
 */
public final class KeepSession {
  private static final String SHOP = "shop";
  private static final String VENDOR = "vendor";
  private static final RequestType<double[], Double> SCORE = new RequestType<>("score");

  private KeepSession() {}

  public static void main(String[] args) {
    List<double[]> baskets =
        List.of(
            new double[] {1, 2, 3},
            new double[] {1, Double.NaN, 3},
            new double[] {1, 2},
            new double[] {-2, 0, 1});
    scoreAll(baskets).forEach(System.out::println);
  }

  /** Every party runs this once in each session, and so again after a failure. */
  private static void setUp(Session mpc, Handlers handlers) {
    Tensor weights = Tensor.secret(mpc.party(VENDOR), () -> Tensor.of(0.5, -1, 0.25));
    handlers.add(
        SCORE,
        basket ->
            Tensor.of(basket.share(PlainTensor::of))
                .matmul(weights)
                .sigmoid()
                .revealTo(basket.party())
                .map(PlainTensor::item));
  }

  /**
   * The three members would each have a host, and there read the cluster file and their own key.
   */
  @SuppressWarnings({"try", "FutureReturnValueIgnored"})
  static List<String> scoreAll(List<double[]> baskets) {
    LoopbackCluster local = LoopbackCluster.create(List.of(SHOP, VENDOR), "dealer");
    Cluster cluster = local.cluster();
    KeeperOptions options = KeeperOptions.forRequester(SHOP);
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Dealer dealer = Dealer.listen(cluster, local.key("dealer"));
        SessionKeeper vendor =
            SessionKeeper.connect(
                cluster, local.key(VENDOR), "scores", options, KeepSession::setUp);
        SessionKeeper shop =
            SessionKeeper.connect(
                cluster, local.key(SHOP), "scores", options, KeepSession::setUp)) {
      threads.execute(dealer::serveAll);
      List<CompletableFuture<String>> replies =
          baskets.stream()
              .map(basket -> CompletableFuture.supplyAsync(() -> reply(shop, basket), threads))
              .toList();
      return replies.stream().map(CompletableFuture::join).toList();
    } finally {
      threads.shutdown();
    }
  }

  /** What a controller would do, with the status that it would send. */
  private static String reply(SessionKeeper keeper, double[] basket) {
    try {
      return String.format(Locale.ROOT, "200 %.2f", keeper.call(SCORE, basket));
    } catch (BadRequestException e) {
      return "400 " + e.getMessage();
    } catch (SessionUnavailableException | RejectedExecutionException e) {
      return "503 " + e.getMessage();
    }
  }
}
