package io.crypten4j.spark.internal.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Job;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.spi.tls.TlsJobs;
import io.crypten4j.core.Cost;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.spark.internal.task.TaskReport.Kind;
import java.io.Serializable;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Row;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * One partition's part in one attempt: a fresh session with the same partition of the other
 * parties. It works as Spark draws its output, so it holds one batch at a time.
 */
public final class PartitionTask implements Iterator<Row> {
  /** What the tasks of a call do. */
  public interface Work extends Serializable {
    Rounds start(PartitionTask task, Session mpc, Iterator<Row> rows);
  }

  public interface Rounds {
    /** Works on one more batch and gives its output, or nothing after the last. */
    Optional<List<Row>> next();
  }

  public final TaskConfig config;
  public final int partition;
  public final DriverConnection driver;
  private final MemberKey key;
  private final Work work;
  private final Iterator<Row> input;
  private @Nullable Session session;
  private @Nullable Rounds rounds;
  private Iterator<Row> output = Collections.emptyIterator();
  private boolean done;

  private PartitionTask(TaskConfig config, int partition, Work work, Iterator<Row> input) {
    this.config = config;
    this.partition = partition;
    this.work = work;
    this.input = input;
    this.key = MemberKey.read(Path.of(config.keyFile()));
    this.driver = DriverConnection.dial(config, partition, key);
  }

  public static Iterator<Row> start(TaskConfig config, Work work, Iterator<Row> input) {
    TaskContext context = TaskContext.get();
    PartitionTask task = new PartitionTask(config, context.partitionId(), work, input);
    context.addTaskCompletionListener((TaskCompletionListener) ended -> task.release());
    return task;
  }

  @Override
  public boolean hasNext() {
    try {
      while (!done && !output.hasNext()) {
        advance();
      }
      return output.hasNext();
    } catch (RuntimeException e) {
      report(e);
      throw e;
    }
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return output.next();
  }

  private void advance() {
    driver.requireOpen();
    if (rounds == null) {
      session = connect();
      rounds = work.start(this, session, input);
    }
    Optional<List<Row>> batch = rounds.next();
    if (batch.isPresent()) {
      output = batch.get().iterator();
      return;
    }
    Session mpc = Objects.requireNonNull(session);
    Cost cost = mpc.cost();
    mpc.close();
    done = true;
    driver.stopWatching();
    driver.send(
        TaskReport.of(Kind.DONE, cost.rounds() + " " + cost.bytes() + " " + cost.dealerBytes()));
  }

  private Session connect() {
    if (config.members().stream().anyMatch(this::isOwnAndOutboundOnly)) {
      return meet(Member.outboundOnly(key.name(), false, key.certificate()), null);
    }
    String host = SparkEnv.get().blockManager().blockManagerId().host().replaceAll("[\\[\\]]", "");
    ServerSocketChannel socket = config.ports().bind(host);
    try {
      int port = socket.socket().getLocalPort();
      return meet(Member.of(key.name(), host, port, false, key.certificate()), socket);
    } finally {
      PortRange.release(socket);
    }
  }

  private boolean isOwnAndOutboundOnly(TaskConfig.Card card) {
    return card.name().equals(key.name()) && card.member().isOutboundOnly();
  }

  private Session meet(Member self, @Nullable ServerSocketChannel socket) {
    driver.send(TaskReport.of(Kind.REPLY, self.address()));
    Iterator<String> addresses = new String(driver.receive(), UTF_8).lines().iterator();
    List<Member> members = new ArrayList<>();
    for (TaskConfig.Card card : config.members()) {
      members.add(
          card.dealer()
              ? card.member()
              : Member.at(card.name(), addresses.next(), false, card.certificate()));
    }
    Settings settings = config.settings().settings();
    String proxy = new String(driver.receive(), UTF_8);
    NetworkOptions network =
        proxy.isEmpty() ? settings.network() : settings.network().withProxy(proxy);
    Cluster cluster = Cluster.of(members);
    Job job = config.job(partition, members.stream().map(Member::name).toList());
    return Session.over(
        socket == null
            ? TlsJobs.connect(cluster, key, job, network)
            : TlsJobs.connect(cluster, key, job, network, socket),
        settings);
  }

  private void report(RuntimeException failure) {
    boolean lasting =
        failure instanceof IllegalArgumentException
            || failure instanceof UnsupportedOperationException;
    try {
      driver.send(
          TaskReport.of(
              lasting ? Kind.REFUSED : Kind.FAILED,
              Objects.toString(failure.getMessage(), failure.toString())));
      while (true) {
        // The session stays up until the driver hangs up. Its peers would otherwise fail first,
        // take the blame, and ask for another attempt.
        driver.receive();
      }
    } catch (RuntimeException e) {
      // The driver has ended the attempt.
    }
  }

  private void release() {
    driver.stopWatching();
    boolean interrupted = Thread.interrupted();
    try (driver) {
      if (session != null && !done) {
        session.abort();
        session.close();
      }
    } catch (RuntimeException e) {
      // Spark already has the failure that ended the task.
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
