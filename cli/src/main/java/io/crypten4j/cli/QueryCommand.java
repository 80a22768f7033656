package io.crypten4j.cli;

import io.crypten4j.cli.spi.CommandAudit;
import io.crypten4j.cli.spi.KeyOption;
import io.crypten4j.cli.spi.ProxyOption;
import io.crypten4j.cli.spi.TimeoutOption;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.data.spi.ResultFolder;
import io.crypten4j.data.spi.Results;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.serving.ClientOptions;
import io.crypten4j.federated.serving.InferenceClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code crypten query}: a client of {@code crypten serve}. */
@Command(
    name = "query",
    sortOptions = false,
    description = "Ask a private inference service. No server sees the inputs or the outputs.")
final class QueryCommand implements Runnable {
  @Option(names = "--roster", paramLabel = "FILE", required = true, description = "The roster.")
  Path rosterFile = Path.of("");

  @Option(names = "--as", paramLabel = "NAME", required = true, description = "The client's name.")
  String name = "";

  @Mixin KeyOption keyOption = new KeyOption();

  @Option(
      names = "--input",
      paramLabel = "NAME=FILE",
      arity = "1..*",
      description = "A .npy file for each input of the model.")
  List<String> inputs = new ArrayList<>();

  @Option(names = "--out", paramLabel = "DIR", description = "Where NAME.npy goes.")
  @Nullable Path out;

  @Option(names = "--show-quota", description = "Ask nothing, and show how many rows are left.")
  boolean showQuota;

  @Option(names = "--job", paramLabel = "ID", description = "The service's job (default: job).")
  String job = "job";

  @Option(
      names = "--terms",
      paramLabel = "HASH",
      description = "Accept only the terms with this hash, which 'serve' prints.")
  @Nullable String terms;

  @Option(
      names = "--code",
      paramLabel = "HASH",
      description = "Accept this code hash, which 'serve' prints (default: this program's own).")
  @Nullable String code;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long to wait for a server to start, and for the answer (default: 120).")
  @Nullable Double timeoutSeconds;

  @Mixin ProxyOption proxy = new ProxyOption();

  @Mixin CommandAudit audit = new CommandAudit();

  @Override
  public void run() {
    if (showQuota && inputs.isEmpty() && out == null) {
      try (InferenceClient client = connect()) {
        System.out.println(client.quota());
      }
    } else if (!showQuota && !inputs.isEmpty() && out != null) {
      ask(out);
    } else {
      throw new IllegalArgumentException(
          "give either --input NAME=FILE and --out DIR, or --show-quota");
    }
  }

  private InferenceClient connect() {
    ClientOptions options =
        ClientOptions.forJob(job)
            .withTimeout(TimeoutOption.network(timeoutSeconds).connectTimeout());
    options = options.withAudit(audit.start(name));
    options = terms == null ? options : options.withTerms(terms);
    options = code == null ? options : options.withCode(code);
    Roster roster = Roster.read(rosterFile);
    return InferenceClient.connect(
        proxy.url().map(roster::withProxy).orElse(roster),
        keyOption.read(name, rosterFile),
        options);
  }

  @SuppressWarnings("try")
  private void ask(Path out) {

    ResultFolder folder =
        ResultFolder.open(out)
            .reading(InferenceFiles.paths(inputs).values())
            .reading(List.of(rosterFile, keyOption.file(name, rosterFile)));
    audit.start(name);
    audit.inputs(InferenceFiles.named(inputs));
    try (ResultFolder.Lock lock = folder.lock();
        InferenceClient client = connect();
        Results results = folder.results(OutFolder::note)) {
      InferenceFiles.requireRoom(folder, client.outputs());
      Map<String, PlainTensor> values = InferenceFiles.read(inputs, client.textInputs());
      audit.inputsAccepted();
      Map<String, String> files =
          InferenceFiles.draftOutputs(results, out, client.query(values), client.textOutputs());
      results.commit();
      files.values().forEach(file -> System.out.println("wrote " + out.resolve(file)));
    }
  }
}
