package io.crypten4j.comm.internal.link;

import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.internal.transport.Connection;
import io.crypten4j.comm.internal.transport.Dialler;
import io.crypten4j.comm.internal.transport.Obstacle;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@link Recovery} of the side that dials. */
final class Redial implements Recovery {
  private final Line line;
  private final Dialler first;
  private final String jobId;
  private final Duration timeout;
  private @Nullable Dialler dialler;

  Redial(Line line, Dialler first, String jobId, Duration timeout) {
    this.line = line;
    this.first = first;
    this.jobId = jobId;
    this.timeout = timeout;
  }

  @Override
  public void start() {
    dialler = first.resuming(jobId, new Search());
    dialler.dial();
  }

  @Override
  public void stop() {
    Objects.requireNonNull(dialler).stop();
  }

  @Override
  public String obstacle() {
    return dialler == null ? "" : " (" + dialler.obstacle().text() + ")";
  }

  private final class Search implements Dialler.Caller {
    private final Refusals refusals = new Refusals(timeout, System.nanoTime());

    @Override
    public void answered(Connection connection, Hello answer) {
      if (answer.getResuming() && answer.getLinkId().equals(first.linkId())) {
        line.adopt(connection, answer);
      } else {
        connection.close();
        line.giveUp(Failure.restarted(line.peer(), line.self()));
      }
    }

    @Override
    public void refused(Failure reason) {
      line.giveUp(reason);
    }

    @Override
    public void hindered(Obstacle obstacle) {
      // A peer that has only paused keeps its connection, and cannot open its port.
      boolean refused = obstacle.isRefusal() && line.isDown();
      if (refusals.proveDeath(refused, line.passage(), System.nanoTime())) {
        line.giveUp(line.lostForGood());
      }
    }
  }
}
