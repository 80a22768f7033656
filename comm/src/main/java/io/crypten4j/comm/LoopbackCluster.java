package io.crypten4j.comm;

import io.crypten4j.comm.internal.SettingsFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A cluster on this machine, with fresh keys and free ports: for demos, tests and benchmarks. */
public final class LoopbackCluster {
  /** The name of the cluster file that {@link #writeTo} writes. */
  public static final String FILE_NAME = "cluster.conf";

  private static final String HOST = "127.0.0.1";

  // Below the ports that systems give to outgoing connections, which could otherwise take one
  // between its choice and its use. A stride through a prime count repeats none for a whole cycle,
  // and keeps two JVMs from walking in step.
  private static final int FIRST_PORT = 10_000;
  private static final int PORT_COUNT = 5987;
  private static final int STRIDE = ThreadLocalRandom.current().nextInt(1, PORT_COUNT);
  private static final AtomicLong CURSOR =
      new AtomicLong(ThreadLocalRandom.current().nextInt(PORT_COUNT));

  private final Cluster cluster;
  private final Map<String, MemberKey> keys = new LinkedHashMap<>();

  private LoopbackCluster(List<String> names, @Nullable String dealer) {
    List<Member> members = new ArrayList<>();
    for (String name : Names.distinct(names)) {
      MemberKey key = MemberKey.generate(name);
      keys.put(name, key);
      members.add(new Member(name, HOST, freePort(), name.equals(dealer), key.certificate()));
    }
    this.cluster = Cluster.of(members);
  }

  /** Makes a cluster of the parties, followed by the dealer unless that is null. */
  public static LoopbackCluster create(List<String> parties, @Nullable String dealer) {
    List<String> names = new ArrayList<>(parties);
    if (dealer != null) {
      names.add(dealer);
    }
    return new LoopbackCluster(names, dealer);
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
   * Writes {@value #FILE_NAME} and each member's {@code NAME.key} into the folder, which is made if
   * need be. If any of these files exists, nothing is written.
   *
   * @return the cluster file
   */
  public Path writeTo(Path folder) {
    Path clusterFile = folder.resolve(FILE_NAME);
    try {
      requireAbsent(clusterFile);
      for (String name : keys.keySet()) {
        requireAbsent(folder.resolve(name + ".key"));
      }
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    } catch (IOException e) {
      throw SettingsFile.cannot("write a cluster into", folder, e);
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

  /** A port on the loopback address that is free now, and that no recent call has given. */
  @SuppressWarnings("AddressSelection") // The very address that the cluster file will hold.
  public static int freePort() {
    for (int tries = 1; ; tries++) {
      int port = FIRST_PORT + Math.floorMod(CURSOR.addAndGet(STRIDE), PORT_COUNT);
      try (ServerSocket probe = new ServerSocket()) {
        probe.bind(new InetSocketAddress(HOST, port));
        return port;
      } catch (IOException e) {
        if (tries == PORT_COUNT) {
          throw new UncheckedIOException("found no free port on " + HOST, e);
        }
      }
    }
  }
}
