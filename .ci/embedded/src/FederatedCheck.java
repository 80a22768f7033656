package embedded;

import io.crypten4j.federated.Attestation;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.serving.ClientOptions;
import io.crypten4j.federated.serving.InferenceClient;
import io.crypten4j.federated.serving.InputRange;
import io.crypten4j.federated.serving.LocalService;
import io.crypten4j.federated.serving.ServedModel;
import io.crypten4j.federated.serving.ServerOptions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** One query over gRPC. */
public final class FederatedCheck implements Callable<String> {
  @Override
  public String call() {
    double[] expected = NnCheck.writeModel();
    LoopbackRoster local =
        LoopbackRoster.create(List.of("vendor", "auditor"), "notary", List.of("client"));
    ServedModel model = ServedModel.of(NnCheck.MODEL).withRange(new InputRange(-2, 2));
    try (LocalService service = LocalService.start(local, model, ServerOptions.forJob("job"));
        InferenceClient client =
            InferenceClient.connect(
                local.roster(), local.key("client"), ClientOptions.forJob("job"))) {
      Main.expect(client.query(Map.of("input", NnCheck.ROWS)).get("output").toDoubles(), expected);
    }
    return Attestation.codeHash();
  }
}
