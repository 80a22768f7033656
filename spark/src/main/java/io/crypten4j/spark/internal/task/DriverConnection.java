package io.crypten4j.spark.internal.task;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Link;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.spi.tls.TlsJobs;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * A task's TLS connection to its own driver, which keeps shares out of Spark's traffic and disks.
 * When the driver hangs up or dies, the task is interrupted, so that it frees its slot.
 */
public final class DriverConnection implements AutoCloseable {
  private final Communicator communicator;
  private final Link link;
  private final Thread task = Thread.currentThread();
  private final BlockingQueue<byte[]> orders = new LinkedBlockingQueue<>();
  private boolean watching = true;
  private volatile boolean cut;

  private DriverConnection(Communicator communicator, String driver) {
    this.communicator = communicator;
    this.link = communicator.link(driver);
  }

  static DriverConnection dial(TaskConfig config, int partition, MemberKey key) {
    Member driver = config.driver().member();
    Member self = Member.outboundOnly(key.name(), false, key.certificate());
    DriverConnection line =
        new DriverConnection(
            TlsJobs.connect(
                Cluster.of(List.of(self, driver)),
                key,
                config.job(partition, List.of(self.name(), driver.name())),
                config.settings().timeouts()),
            driver.name());
    Threads.start("orders", line::listen);
    return line;
  }

  private void listen() {
    try {
      while (true) {
        orders.add(link.receive(Integer.MAX_VALUE));
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      synchronized (this) {
        cut = true;
        if (watching) {
          task.interrupt();
        }
      }
      orders.add(new byte[0]);
    }
  }

  void requireOpen() {
    if (cut) {
      throw new CancellationException("the driver has ended this attempt");
    }
  }

  public byte[] receive() {
    requireOpen();
    try {
      byte[] order = orders.take();
      requireOpen();
      return order;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the task was stopped");
    }
  }

  public void send(TaskReport report) {
    report.send(link);
  }

  /** From here on the driver may hang up, and the task goes on to commit its output. */
  synchronized void stopWatching() {
    watching = false;
  }

  @Override
  public void close() {
    stopWatching();
    communicator.close();
  }
}
