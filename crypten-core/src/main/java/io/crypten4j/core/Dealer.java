package io.crypten4j.core;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Job;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.spi.tls.JobListener;
import io.crypten4j.core.internal.mpc.dealing.DealerJob;
import io.crypten4j.core.internal.session.Schemes;
import io.crypten4j.core.spi.audit.DealerAudit;
import io.crypten4j.core.spi.audit.JobAudit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The service that hands parties their correlated randomness. It needs no copy of their program,
 * sees operations and shapes only, and keeps nothing but one key for each party of a running job.
 */
public final class Dealer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Dealer.class);

  private final JobListener listener;
  private final Settings settings;
  private volatile boolean closed;

  private Dealer(JobListener listener, Settings settings) {
    this.settings = settings;
    this.listener = listener;
  }

  /** Listens on the port that the cluster file gives the dealer. */
  public static Dealer listen(Cluster cluster, MemberKey key) {
    return listen(cluster, key, Settings.defaults());
  }

  /**
   * The same with these settings' network, device and audit. The rest comes from each job's
   * parties.
   */
  public static Dealer listen(Cluster cluster, MemberKey key, Settings settings) {
    JobAudit.enterMembers(settings.audit(), key.name(), cluster);
    return new Dealer(JobListener.listen(cluster, key, settings.network()), settings);
  }

  /** Serves one session as the last member of any transport, and closes the communicator. */
  public static void serve(Communicator communicator) {
    serve(communicator, Settings.defaults());
  }

  /** The same with these settings' device and audit. */
  public static void serve(Communicator communicator, Settings settings) {
    deal(communicator, null, settings);
  }

  private static boolean deal(Communicator communicator, @Nullable Job job, Settings settings) {
    return DealerAudit.around(
        settings.audit(),
        communicator,
        job,
        () -> DealerJob.serve(communicator, settings.device(), Schemes.dealt()));
  }

  /**
   * Serves one job. Throws {@link PeerException} if it fails, or has not started by the connect
   * time-out.
   */
  public void serveOne() {
    serve(listener.acceptInTime());
  }

  /**
   * Serves any number of jobs at once, until another thread closes the dealer. Failed jobs are
   * logged.
   */
  public void serveAll() {
    while (!closed) {
      JobListener.Accepted accepted;
      try {
        accepted = listener.accept();
      } catch (RuntimeException e) {
        if (closed) {
          return;
        }
        throw e;
      }
      Thread thread = new Thread(() -> serveAndLog(accepted), "crypten-dealer");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void serve(JobListener.Accepted accepted) {
    String first = accepted.communicator().members().get(0);
    if (!deal(accepted.communicator(), accepted.job(), settings)) {
      throw new PeerException(first, "the parties ended the job as failed; their errors say why");
    }
  }

  private void serveAndLog(JobListener.Accepted accepted) {
    String job = accepted.job().id();
    LOG.info("job {} started", job);
    try {
      serve(accepted);
      LOG.info("job {} finished", job);
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.warn("job {} failed: {}", job, e.getMessage());
    }
  }

  /** Stops listening. */
  @Override
  public void close() {
    closed = true;
    listener.close();
  }
}
