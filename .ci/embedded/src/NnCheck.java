package embedded;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.onnx.OnnxExport;
import io.crypten4j.nn.onnx.OnnxModel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** An ONNX model and a comparison over TLS, with a dealer and without. */
public final class NnCheck implements Callable<String> {
  static final Path MODEL = Path.of("model.onnx");
  static final PlainTensor ROWS = PlainTensor.of(new double[][] {{1, -2, 0.5}, {-1, 0.25, 2}});

  private static final List<String> PARTIES = List.of("clinic", "lab");
  private static final Executor NEW_THREAD = task -> new Thread(task).start();

  @Override
  public String call() throws ReflectiveOperationException {
    double[] expected = writeModel();
    overTls(Protocol.DEALER, expected);
    overTls(Protocol.TWO_PARTY, expected);
    // Without BoringSSL the sessions would pass too, only more slowly.
    Class.forName("io.netty.handler.ssl.OpenSsl").getMethod("ensureAvailability").invoke(null);
    return "sessions over TLS";
  }

  /** Returns what the model makes of the rows in the clear. */
  static double[] writeModel() {
    Layer model = Sequential.of(new Linear(3, 16), Tensor::relu, new Linear(16, 4));
    OnnxExport.write(model, ROWS.shape(), MODEL);
    return model.forward(Tensor.of(ROWS)).plain().toDoubles();
  }

  private static void overTls(Protocol protocol, double[] expected) {
    Settings settings = Settings.defaults().withProtocol(protocol);
    LoopbackCluster local = LoopbackCluster.create(PARTIES, protocol.hasDealer() ? "dealer" : null);
    List<Runnable> members = new ArrayList<>();
    if (protocol.hasDealer()) {
      members.add(
          () -> {
            try (Dealer dealer = Dealer.listen(local.cluster(), local.key("dealer"))) {
              dealer.serveOne();
            }
          });
    }
    for (String party : PARTIES) {
      members.add(
          () -> {
            try (Session mpc =
                Session.connect(local.cluster(), local.key(party), "job", settings)) {
              compute(mpc, expected);
            }
          });
    }
    CompletableFuture.allOf(
            members.stream()
                .map(member -> CompletableFuture.runAsync(member, NEW_THREAD))
                .toArray(CompletableFuture<?>[]::new))
        .join();
  }

  private static void compute(Session mpc, double[] expected) {
    Tensor rows = Tensor.secret(mpc.party("clinic"), () -> ROWS);
    OnnxModel model = OnnxModel.secretFrom(mpc.party("lab"), () -> OnnxModel.read(MODEL));
    Main.expect(model.forward(rows).reveal().toDoubles(), expected);
    Main.expect(rows.gt(0.3).sum().reveal().toDoubles(), 3);
  }
}
