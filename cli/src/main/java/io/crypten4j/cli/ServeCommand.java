package io.crypten4j.cli;

import io.crypten4j.cli.spi.CommandAudit;
import io.crypten4j.cli.spi.KeyOption;
import io.crypten4j.cli.spi.ProtocolOptions;
import io.crypten4j.cli.spi.ProxyOption;
import io.crypten4j.cli.spi.TimeoutOption;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.spi.Names;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Settings;
import io.crypten4j.data.spi.ResultFolder;
import io.crypten4j.federated.Attestation;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.serving.InferenceDealer;
import io.crypten4j.federated.serving.InferenceServer;
import io.crypten4j.federated.serving.InputRange;
import io.crypten4j.federated.serving.LocalService;
import io.crypten4j.federated.serving.ServedModel;
import io.crypten4j.federated.serving.ServerOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code crypten serve}: one member of a private inference service, or all for a trial. */
@Command(
    name = "serve",
    sortOptions = false,
    description = "Answer clients' queries with an ONNX model, without seeing them.")
final class ServeCommand implements Runnable {
  private static final ServerOptions USUAL = ServerOptions.forJob("job");
  private static final ServedModel USUAL_LIMITS = ServedModel.of(Path.of(""));
  private static final String QUOTA_SUFFIX = ".quota";
  private static final List<String> LOCAL_SERVERS = List.of("owner", "helper", "third");

  @Option(names = "--model", paramLabel = "FILE", description = "The ONNX model, at its owner.")
  @Nullable Path model;

  @Option(
      names = "--range",
      paramLabel = "[NAME=]LOW:HIGH",
      description = "The range of all inputs, or of the named one. Goes with --model.")
  List<String> ranges = new ArrayList<>();

  @Option(
      names = "--roster",
      paramLabel = "FILE",
      description = "Run as one member of this roster.")
  @Nullable Path rosterFile;

  @Option(names = "--as", paramLabel = "NAME", description = "That member's name.")
  @Nullable String name;

  @Mixin KeyOption keyOption = new KeyOption();

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description =
          "Where to take clients, if not at the roster's address. For the dealer, its one port.")
  @Nullable String listen;

  @Option(
      names = "--listen-members",
      paramLabel = "HOST:PORT",
      description = "Where to take the other members, if not at the roster's address.")
  @Nullable String listenMembers;

  @Mixin ProxyOption proxy = new ProxyOption();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Without --roster: run all members here, and write a roster and keys to DIR.")
  @Nullable Path out;

  @Option(
      names = "--job",
      paramLabel = "ID",
      description = "Equal at all servers and clients (default: job).")
  String job = USUAL.job();

  @Option(
      names = "--queue",
      paramLabel = "N",
      description = "Queries that may wait (default: 256).")
  int queue = USUAL.queueLength();

  @Option(
      names = "--per-client",
      paramLabel = "N",
      description = "Queries that one client may have open (default: 16).")
  int perClient = USUAL.queriesPerClient();

  @Option(names = "--batch", paramLabel = "N", description = "Queries a batch (default: 16).")
  int batch = USUAL.batchSize();

  @Option(
      names = "--stock-mb",
      paramLabel = "N",
      description = "The dealer's material to keep for the next batch (default: 256).")
  int stockMegabytes = (int) (USUAL.stockBytes() / 1_000_000);

  @Option(
      names = "--max-values",
      paramLabel = "N",
      description = "The most elements in a query (default: 1048576). Goes with --model.")
  int maxValues = USUAL_LIMITS.maxValues();

  @Option(
      names = "--max-size",
      paramLabel = "N",
      description =
          "The most for a size that the model leaves open (default: 1024). Goes with --model.")
  int maxSize = USUAL_LIMITS.maxSize();

  @Option(
      names = "--quota",
      paramLabel = "ROWS",
      description =
          "The rows that each client may have answered (default: 10000). Goes with --model.")
  @Nullable Long quota;

  @Option(
      names = "--quota-file",
      paramLabel = "FILE",
      description = "Where the owner counts them (default: NAME.quota beside its key).")
  @Nullable Path quotaFile;

  @Mixin PrecisionOption precision = new PrecisionOption();

  @Mixin TimeoutOption timeout = new TimeoutOption();

  @Mixin ProtocolOptions chosen = new ProtocolOptions();
  @Mixin CommandAudit audit = new CommandAudit();

  @Override
  public void run() {
    if (chosen.protocol() == Protocol.SIMULATE) {
      throw new IllegalArgumentException(
          "serve cannot simulate; look for overflows with 'infer --protocol simulate'");
    }
    if (model == null && !ranges.isEmpty()) {
      throw new IllegalArgumentException("--range goes with --model, at the model's owner");
    }
    if (model == null && (quota != null || quotaFile != null)) {
      throw new IllegalArgumentException(
          "--quota and --quota-file go with --model, at the model's owner");
    }
    Settings settings = chosen.settings().withFractionalBits(precision.bits).withNetwork(network());
    ServerOptions options =
        ServerOptions.forJob(job)
            .withSettings(settings)
            .withQueueLength(queue)
            .withQueriesPerClient(perClient)
            .withBatchSize(batch)
            .withStockBytes(stockMegabytes * 1_000_000L);
    if (rosterFile == null && (listen != null || listenMembers != null || proxy.isGiven())) {
      throw new IllegalArgumentException("--listen, --listen-members and --proxy go with --roster");
    }
    if (rosterFile != null && name != null && out == null) {
      runMember(rosterFile, name, options.withSettings(settings.withAudit(audit.start(name))));
    } else if (rosterFile == null && name == null && model != null && out != null) {
      Settings audited = settings.withAudit(audit.start(LOCAL_SERVERS.get(0)));
      runAll(
          served(model, out.resolve(LOCAL_SERVERS.get(0) + QUOTA_SUFFIX)),
          out,
          options.withSettings(audited));
    } else {
      throw new IllegalArgumentException(
          "give either --roster FILE and --as NAME, or --model FILE and --out DIR for a trial");
    }
  }

  private NetworkOptions network() {
    NetworkOptions network = timeout.network();
    if (rosterFile == null) {
      return network;
    }
    NetworkOptions listening =
        listenMembers == null ? network : network.withListenAddress(listenMembers);
    return proxy.url().map(listening::withProxy).orElse(listening);
  }

  private void runMember(Path file, String self, ServerOptions options) {
    Roster listed = Roster.read(file);
    MemberKey key = keyOption.read(self, file);
    if (listed.cluster().member(key.name()).isDealer()) {
      if (model != null) {
        throw new IllegalArgumentException(key.name() + " is the dealer, and takes no --model");
      }
      if (listen != null && listenMembers != null) {
        throw new IllegalArgumentException("the dealer has one port; give --listen alone");
      }
      Settings settings = options.settings();
      audit.tell();
      InferenceDealer.run(
          listed,
          key,
          listen == null
              ? settings
              : settings.withNetwork(settings.network().withListenAddress(listen)));
      return;
    }
    Roster roster = listen == null ? listed : listed.withListenAddress(self, listen);
    Path counts = keyOption.file(self, file).resolveSibling(self + QUOTA_SUFFIX);
    try (InferenceServer server =
        model == null
            ? InferenceServer.start(roster, key, options)
            : InferenceServer.start(roster, key, served(model, counts), options)) {
      server.followRoster(file);
      await(server);
    }
  }

  private void runAll(ServedModel served, Path folder, ServerOptions options) {
    LoopbackRoster local =
        LoopbackRoster.create(
            LOCAL_SERVERS.subList(0, chosen.usualParties()),
            chosen.protocol().hasDealer() ? "dealer" : null,
            List.of("client"));
    List<String> files =
        new ArrayList<>(List.of(InitCommand.ROSTER_FILE, Names.CLUSTER_FILE, "client.key"));
    local.roster().cluster().members().forEach(member -> files.add(member.name() + ".key"));
    ResultFolder keys = ResultFolder.open(folder);
    keys.requireAbsent(files);
    local.roster().cluster().members().forEach(member -> audit.start(member.name()));
    try (LocalService service = LocalService.start(local, served, options)) {
      keys.create(files, () -> local.writeTo(folder));
      Path roster = folder.resolve(InitCommand.ROSTER_FILE);
      service.servers().forEach(server -> server.followRoster(roster));
      System.err.println("note: all members run in this process, which could thus read queries");
      System.out.printf(
          "ask with: crypten query --roster %s --as client --job %s --input NAME=FILE.npy --out DIR%n",
          roster, job);
      await(service.servers().get(0));
      // One that has failed throws.
      service.servers().forEach(InferenceServer::await);
    }
  }

  private void await(InferenceServer server) {
    // Ctrl-C then ends the other members cleanly too.
    Runtime.getRuntime().addShutdownHook(new Thread(server::close, "crypten-stop-serving"));
    audit.tell();
    System.out.println("running the code " + Attestation.codeHash());
    System.out.println("serving the terms " + server.fingerprint());
    System.err.println(server.await() + " stopped the service");
  }

  private ServedModel served(Path file, Path usualQuotaFile) {
    ServedModel served =
        ServedModel.of(file)
            .withMaxValues(maxValues)
            .withMaxSize(maxSize)
            .withQuota(quota == null ? USUAL_LIMITS.quota() : quota)
            .withQuotaFile(quotaFile == null ? usualQuotaFile : quotaFile);
    for (String text : ranges) {
      int split = text.lastIndexOf('=');
      InputRange range = InputRange.parse(text.substring(split + 1));
      served =
          split < 0 ? served.withRange(range) : served.withRange(text.substring(0, split), range);
    }
    return served;
  }
}
