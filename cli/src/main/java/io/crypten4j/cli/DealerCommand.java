package io.crypten4j.cli;

import io.crypten4j.cli.spi.CommandAudit;
import io.crypten4j.cli.spi.DeviceOption;
import io.crypten4j.cli.spi.KeyOption;
import io.crypten4j.cli.spi.RouteOptions;
import io.crypten4j.cli.spi.TimeoutOption;
import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.Settings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code crypten dealer}: the service that hands out correlated randomness. */
@Command(
    name = "dealer",
    sortOptions = false,
    description = "Serve a cluster's jobs as its dealer, who sees operations and shapes only.")
final class DealerCommand implements Runnable {
  @Option(
      names = "--cluster",
      paramLabel = "FILE",
      required = true,
      description = "The cluster file.")
  Path clusterFile = Path.of("");

  @Option(
      names = "--as",
      paramLabel = "NAME",
      description = "The dealer's name (default: the one in the cluster file).")
  @Nullable String name;

  @Mixin KeyOption key = new KeyOption();

  @Option(names = "--once", description = "Exit after one job, with status 3 if it failed.")
  boolean once;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description =
          "How long --once waits for its job (default: 120), and a party may be silent (30).")
  @Nullable Double timeoutSeconds;

  @Mixin RouteOptions route = new RouteOptions();

  @Mixin DeviceOption device = new DeviceOption();
  @Mixin CommandAudit audit = new CommandAudit();

  @Override
  public void run() {
    Cluster cluster = Cluster.read(clusterFile);
    String self =
        cluster
            .dealer()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        clusterFile + " names no dealer; one member needs 'role = dealer'"));
    if (name != null && !name.equals(self)) {
      throw new IllegalArgumentException(
          "--as is " + name + ", but the dealer in " + clusterFile + " is " + self);
    }
    NetworkOptions network = route.applyTo(TimeoutOption.network(timeoutSeconds));
    Settings settings =
        device.settings().withNetwork(network).withAudit(audit.start(self, cluster));
    try (Dealer dealer = Dealer.listen(cluster, key.read(self, clusterFile), settings)) {
      Member member = cluster.member(self);
      System.err.println(
          member.isOutboundOnly()
              ? self + " is calling " + String.join(" and ", cluster.parties())
              : self + " is listening at " + network.listenAddress().orElse(member.address()));
      if (once) {
        dealer.serveOne();
      } else {
        audit.tell();
        dealer.serveAll();
      }
    }
  }
}
