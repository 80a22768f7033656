package io.crypten4j.comm;

import io.crypten4j.comm.spi.FileDraft;
import io.crypten4j.comm.spi.FileErrors;
import io.crypten4j.comm.spi.FreePorts;
import io.crypten4j.comm.spi.Names;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A cluster on this machine, with fresh keys and free ports: for demos, tests and benchmarks. */
public final class LoopbackCluster {
  private final Cluster cluster;
  private final Map<String, MemberKey> keys = new LinkedHashMap<>();

  private LoopbackCluster(List<String> names, @Nullable String dealer, Duration lifetime) {
    List<Member> members = new ArrayList<>();
    for (String name : Names.distinct(names)) {
      MemberKey key = MemberKey.generate(name, lifetime);
      keys.put(name, key);
      members.add(
          Member.of(
              name, FreePorts.HOST, FreePorts.next(), name.equals(dealer), key.certificate()));
    }
    this.cluster = Cluster.of(members);
  }

  /** Makes a cluster of the parties, followed by the dealer unless that is null. */
  public static LoopbackCluster create(List<String> parties, @Nullable String dealer) {
    return create(parties, dealer, MemberKey.DEFAULT_LIFETIME);
  }

  /** The same with another lifetime for the certificates. */
  public static LoopbackCluster create(
      List<String> parties, @Nullable String dealer, Duration lifetime) {
    List<String> names = new ArrayList<>(parties);
    if (dealer != null) {
      names.add(dealer);
    }
    return new LoopbackCluster(names, dealer, lifetime);
  }

  /** The public description of the cluster. */
  public Cluster cluster() {
    return cluster;
  }

  /** The key of one member. */
  public MemberKey key(String name) {
    return Objects.requireNonNull(keys.get(cluster.member(name).name()));
  }

  /**
   * Writes {@code cluster.conf} and each member's {@code NAME.key} into the folder, which is made
   * if need be. If any of these files exists, nothing is written.
   *
   * @return the cluster file
   */
  public Path writeTo(Path folder) {
    Path clusterFile = folder.resolve(Names.CLUSTER_FILE);
    try {
      requireAbsent(clusterFile);
      for (String name : keys.keySet()) {
        requireAbsent(folder.resolve(name + ".key"));
      }
      FileDraft.createFolders(folder);
    } catch (IOException e) {
      throw FileErrors.cannot("write a cluster into", folder, e);
    }
    keys.forEach((name, key) -> key.write(folder.resolve(name + ".key")));
    cluster.write(clusterFile);
    return clusterFile;
  }

  private static void requireAbsent(Path file) throws FileAlreadyExistsException {
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new FileAlreadyExistsException(file.toString());
    }
  }
}
