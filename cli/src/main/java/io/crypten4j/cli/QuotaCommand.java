package io.crypten4j.cli;

import io.crypten4j.federated.serving.QuotaFile;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code crypten quota}: the owner's view of its quota file. */
@Command(
    name = "quota",
    sortOptions = false,
    description = "Show the rows that a service's clients have used, or set a client's limit.")
final class QuotaCommand implements Runnable {
  @Parameters(paramLabel = "FILE", description = "The owner's quota file, such as NAME.quota.")
  Path file = Path.of("");

  @Option(
      names = "--set",
      paramLabel = "CLIENT=ROWS",
      description = "The rows that a client may have in all, those used so far included.")
  Map<String, Long> limits = new LinkedHashMap<>();

  @Override
  public void run() {
    QuotaFile quotas = QuotaFile.open(file);
    limits.forEach(quotas::setLimit);
    List<String> clients = quotas.clients();
    if (clients.isEmpty()) {
      System.out.println("no client has used a row");
    }
    for (String client : clients) {
      OptionalLong limit = quotas.limit(client);
      System.out.printf(
          Locale.ROOT,
          "%s has used %d of %s%n",
          client,
          quotas.used(client),
          limit.isPresent() ? limit.getAsLong() + " rows" : "the rows in the terms");
    }
  }
}
