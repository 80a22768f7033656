package io.crypten4j.federated.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.core.OverflowException;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.audit.Audit;
import io.crypten4j.core.audit.AuditKey;
import io.crypten4j.core.audit.AuditRecord;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServiceAuditTest {
  @TempDir Path folder;

  @Test
  void aClientsRecordDoesNotShowThatItsQueryOverflowed() {
    Path squares = Models.operator(folder, "Mul", 2, Models.FLOAT, List.of(-1, 2));
    try (Audit audit = Audit.open(folder, AuditKey.readOrCreate(folder.resolve("key")), "test");
        Deployment service = new Deployment(squares, Protocol.DEALER)) {
      service.model = service.model.withRange(new InputRange(-1e6, 1e6));
      service.startAll();
      try (InferenceClient ann = client(service, "ann", audit);
          InferenceClient bob = client(service, "bob", audit)) {
        Deployment.ask(ann, new double[][] {{1, 2}});
        assertThatThrownBy(() -> Deployment.ask(bob, new double[][] {{1, 9e5}}))
            .isInstanceOf(OverflowException.class);
      }

      assertThat(disclosures(audit, "bob")).hasSize(3).isEqualTo(disclosures(audit, "ann"));
    }
  }

  private static InferenceClient client(Deployment service, String name, Audit audit) {
    return InferenceClient.connect(
        service.local.roster(),
        service.local.key(name),
        ClientOptions.forJob("test").withAudit(audit));
  }

  private static List<String> disclosures(Audit audit, String client) {
    return AuditRecord.readLines(audit.of(client).file()).stream()
        .filter(line -> line.contains("\"event\":\"disclosure\""))
        .map(line -> line.replaceAll("\"(time|last)\":\"[^\"]*\"", ""))
        .map(line -> line.replace("\"" + client + "\"", "client"))
        .toList();
  }
}
