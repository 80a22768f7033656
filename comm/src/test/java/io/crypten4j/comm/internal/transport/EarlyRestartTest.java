package io.crypten4j.comm.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Job;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.internal.Wire.Control;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.frames.Frames;
import io.crypten4j.comm.internal.frames.Handshake;
import io.crypten4j.comm.spi.tls.JobListener;
import io.netty.handler.ssl.SslProvider;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A party is stopped before all have come. It states no ports, as if it came through a relay. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EarlyRestartTest {
  private static final Job JOB = Members.job("job", "a", "b", "dealer");
  private static final NetworkOptions PATIENT =
      NetworkOptions.defaults().withSilenceTimeout(Duration.ofHours(1)).withGrace(Duration.ZERO);
  private static final Hello HELLO = Handshake.hello(JOB, PATIENT);

  private final LoopbackCluster cluster = LoopbackCluster.create(List.of("a", "b"), "dealer");

  @Test
  void aPartyThatComesMeanwhileWaitsForItsNextRun() throws InterruptedException {
    try (JobListener listener =
        JobListener.listen(cluster.cluster(), cluster.key("dealer"), PATIENT)) {
      assertThat(isAnswered("a", 1, "dealer")).isTrue();
      assertThat(isAnswered("b", 2, "dealer")).isFalse();
      var b = Members.join(cluster, "b", JOB, PATIENT);
      var a = Members.join(cluster, "a", JOB, PATIENT);
      List<Communicator> all = List.of(a.join(), b.join(), listener.accept().communicator());
      Members.atEach(all, Communicator::barrier);
      Members.atEach(all, Communicator::close);
    }
  }

  @Test
  void itsNextRunIsNotTurnedAwayByThePartyThatItLeft() throws InterruptedException {
    var a = Members.join(cluster, "a", JOB, PATIENT);
    assertThat(isAnswered("b", 1, "a")).isTrue();
    assertThat(isAnswered("b", 2, "a")).isFalse();
    assertThat(Members.failureOf(a)).hasMessageEndingWith("b, which has started anew");
  }

  @Test
  void aDealerWithoutAnAddressTakesItsNextRun() {
    Member dealer = Member.outboundOnly("dealer", true, cluster.key("dealer").certificate());
    Cluster calling =
        Cluster.of(List.of(cluster.cluster().member("a"), cluster.cluster().member("b"), dealer));
    TwoRuns runs = new TwoRuns();
    Endpoint a = new Endpoint(calling, cluster.key("a"), PATIENT, SslProvider.JDK);
    JobListener listener = JobListener.listen(calling, cluster.key("dealer"), PATIENT);
    try {
      new Port(a, new Acceptor("a", runs::take)::greet).hold(null);
      assertThat(runs.toldToSecond.join().getKindCase()).isEqualTo(Control.KindCase.PROGRESS);
    } finally {
      a.release();
      listener.close();
    }
  }

  /** Calls as a new run of the party, and hangs up. */
  private boolean isAnswered(String name, int run, String target) throws InterruptedException {
    byte[] id = new byte[Handshake.LINK_ID_BYTES];
    id[0] = (byte) run;
    try (FakePeer peer = new FakePeer(cluster, name, target)) {
      peer.send(Frames.hello(HELLO.toBuilder().setLinkId(ByteString.copyFrom(id)).build()));
      CompletableFuture.anyOf(peer.answer, peer.dropped).join();
      return peer.answer.isDone();
    }
  }

  /** Answers an offer and dies, and answers another once the dealer has seen that. */
  private static final class TwoRuns {
    final CompletableFuture<Control> toldToSecond = new CompletableFuture<>();
    private boolean ranOnce;
    private boolean missed;

    void take(Connection connection, Hello hello) {
      missed |= hello.getResuming();
      if (hello.getResuming() || (ranOnce && !missed)) {
        connection.close();
        return;
      }
      boolean first = !ranOnce;
      ranOnce = true;
      connection.handTo(
          new Connection.Owner() {
            @Override
            public void control(Control control) {
              if (first) {
                connection.close();
              } else {
                toldToSecond.complete(control);
              }
            }

            @Override
            public void lost(Throwable cause) {}
          });
      connection.send(Frames.hello(HELLO));
    }
  }
}
