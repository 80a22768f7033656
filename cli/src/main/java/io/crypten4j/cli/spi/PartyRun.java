package io.crypten4j.cli.spi;

import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.spi.FailingSession;
import java.util.function.Consumer;

/** One party's part in a cluster's job. However it fails, the other members learn that it did. */
public final class PartyRun {
  private final ClusterOptions member;
  private final MemberKey key;
  private Settings settings;

  /** Reads the member's key. */
  public PartyRun(ClusterOptions member, Settings settings) {
    this.member = member;
    this.key = member.key();
    this.settings = settings;
  }

  /** Starts this party's audit record. If that is refused, the others can still be told. */
  public void keep(CommandAudit audit) {
    settings = settings.withAudit(audit.start(member.name(), member.cluster()));
  }

  /** Connects, runs the program, and closes the session. */
  public void run(Consumer<Session> program) {
    Session mpc = connect(settings.network());
    try {
      program.accept(mpc);
      mpc.close();
    } catch (RuntimeException e) {
      FailingSession.closeAfter(mpc, e);
      throw e;
    } finally {
      mpc.abort();
    }
  }

  /** Reports a bad flag, tries for a short time to tell the others, and gives the status. */
  public int refuseFlag(IllegalArgumentException error) {
    return refuse(error, Withdrawal.briefly(settings.network()));
  }

  /** The same for a bad file, until the time-out. */
  public int refuseFile(IllegalArgumentException error) {
    return refuse(error, settings.network());
  }

  private int refuse(IllegalArgumentException error, NetworkOptions network) {
    int status = ExitStatus.report(error);
    if (!LocalMembers.isChild()) {
      System.err.println(Withdrawal.NOTICE);
    }
    try (Session mpc = connect(network)) {
      mpc.abort();
    } catch (PeerException e) {
      // They have gone or never came, and the bad input is the error that counts.
    }
    return status;
  }

  private Session connect(NetworkOptions network) {
    return Session.connect(member.cluster(), key, member.jobId(), settings.withNetwork(network));
  }
}
