package io.crypten4j.cli.spi;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The picocli mixin that makes a command one member of a cluster. */
public final class ClusterOptions {
  @Option(
      names = "--cluster",
      paramLabel = "FILE",
      description = "Run as one member of this cluster.")
  @Nullable Path clusterFile;

  @Option(names = "--as", paramLabel = "NAME", description = "That member's name.")
  @Nullable String name;

  @Mixin KeyOption key = new KeyOption();

  @Option(
      names = "--job",
      paramLabel = "ID",
      description = "Tells this run from others; equal at all parties (default: job).")
  String jobId = "job";

  @Mixin TimeoutOption timeout = new TimeoutOption();

  @Mixin RouteOptions route = new RouteOptions();

  private @Nullable Cluster cluster;

  /** Whether this process is one member. If not, the command starts all of them locally. */
  public boolean isMember() {
    if (clusterFile == null && name == null && key.file == null && !route.areGiven()) {
      return false;
    }
    requireMember();
    return true;
  }

  /** The cluster file's content. */
  public Cluster cluster() {
    if (cluster == null) {
      cluster = Cluster.read(requireMember());
    }
    return cluster;
  }

  /** This member's name, which is in the cluster. */
  public String name() {
    return cluster().member(Objects.requireNonNull(name)).name();
  }

  /** This member's key. */
  public MemberKey key() {
    return key.read(name(), requireMember());
  }

  /** The cluster file and the key's, if this process is a member. */
  public List<Path> files() {
    return isMember() ? List.of(requireMember(), key.file(name(), requireMember())) : List.of();
  }

  /** The job's id. */
  public String jobId() {
    return jobId;
  }

  /** The time-outs, and a member's listening address and proxy. */
  public NetworkOptions network() {
    return isMember() ? route.applyTo(timeout.network()) : timeout.network();
  }

  /** The job id and time-out as arguments, to pass on to the children of {@link LocalMembers}. */
  public List<String> forwarded() {
    List<String> arguments = new ArrayList<>(List.of("--job=" + jobId));
    if (timeout.seconds != null) {
      arguments.add("--timeout=" + timeout.seconds);
    }
    return List.copyOf(arguments);
  }

  /** Serves one job as the dealer, or gives up if its parties do not come in time. */
  public void dealOneJob(Settings settings) {
    try (Dealer dealer = Dealer.listen(cluster(), key(), settings)) {
      dealer.serveOne();
    }
  }

  private Path requireMember() {
    if (clusterFile == null || name == null) {
      throw new IllegalArgumentException(
          "give both --cluster FILE and --as NAME; 'crypten init' makes a cluster file");
    }
    return clusterFile;
  }
}
