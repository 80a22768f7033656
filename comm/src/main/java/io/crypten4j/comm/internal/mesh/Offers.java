package io.crypten4j.comm.internal.mesh;

import io.crypten4j.comm.Member;
import io.crypten4j.comm.TlsNetwork;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.internal.frames.Handshake;
import io.crypten4j.comm.internal.link.Call;
import io.crypten4j.comm.internal.transport.Connection;
import io.crypten4j.comm.internal.transport.Dialler;
import io.crypten4j.comm.internal.transport.Endpoint;
import io.crypten4j.comm.internal.transport.Obstacle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How a dealer without an address comes by jobs. It calls every party all the time, and one that is
 * connecting a job answers with it. Event loop only.
 */
public final class Offers {
  private static final Logger LOG = LoggerFactory.getLogger(TlsNetwork.class);
  private static final long PAUSE_MILLIS = 50;

  private final Endpoint endpoint;
  private final Consumer<Call> onJob;
  private final Consumer<Failure> onBarred;
  private final List<Offer> offers = new ArrayList<>();
  private boolean stopped;

  /**
   * The offers end if the proxy bars them, since trying a wrong password again may lock its
   * account.
   */
  public Offers(Endpoint endpoint, Consumer<Call> onJob, Consumer<Failure> onBarred) {
    this.onBarred = onBarred;
    this.endpoint = endpoint;
    this.onJob = onJob;
  }

  public void start() {
    for (String party : endpoint.cluster().parties()) {
      offers.add(new Offer(endpoint.cluster().member(party)));
    }
    offers.forEach(Offer::renew);
  }

  public void stop() {
    stopped = true;
    offers.stream().map(offer -> offer.dialler).filter(Objects::nonNull).forEach(Dialler::stop);
  }

  private final class Offer implements Dialler.Caller {
    private final Member party;
    private @Nullable Dialler dialler;
    private @Nullable Failure warnedOf;

    Offer(Member party) {
      this.party = party;
    }

    void renew() {
      if (!stopped) {
        dialler = Dialler.of(endpoint, party, Handshake.offer(endpoint.options()), this);
        dialler.dial();
      }
    }

    @Override
    public void answered(Connection connection, Hello answer) {
      onJob.accept(new Call(connection, answer, dialler));
      endpoint.after(PAUSE_MILLIS, this::renew);
    }

    @Override
    public void refused(Failure reason) {
      warn(reason);
      endpoint.after(PAUSE_MILLIS, this::renew);
    }

    @Override
    public void hindered(Obstacle obstacle) {
      Optional<Failure> verdict = obstacle.verdict(endpoint.self().name(), party);
      if (obstacle.kind() == Obstacle.Kind.PROXY) {
        stop();
        verdict.ifPresent(onBarred);
      } else {
        verdict.ifPresent(this::warn);
      }
    }

    private void warn(Failure reason) {
      if (!reason.equals(warnedOf)) {
        warnedOf = reason;
        LOG.warn("{}", reason.message());
      }
    }
  }
}
