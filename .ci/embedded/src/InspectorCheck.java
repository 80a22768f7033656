package embedded;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.inspector.Inspector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/** A report, which takes the page's resources and reflection. */
public final class InspectorCheck implements Callable<String> {
  @Override
  public String call() throws IOException {
    Path report = Path.of("report.html");
    Session.local(
        List.of("clinic", "lab"),
        Settings.defaults().withProtocol(Protocol.SIMULATE),
        mpc -> {
          try (Inspector inspector = Inspector.record(mpc)) {
            Tensor.secret(mpc.party("clinic"), () -> NnCheck.ROWS).sigmoid().reveal();
            inspector.writeReport(report);
          }
        });
    if (!Files.readString(report).contains("\"sigmoid\"")) {
      throw new AssertionError("the report lacks the operation");
    }
    return "a report";
  }
}
