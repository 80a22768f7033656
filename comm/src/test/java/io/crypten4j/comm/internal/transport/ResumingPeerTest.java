package io.crypten4j.comm.internal.transport;

import static io.crypten4j.comm.internal.transport.Members.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Job;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.internal.Wire.Control;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.frames.Frames;
import io.crypten4j.comm.internal.frames.Handshake;
import io.crypten4j.comm.spi.tls.JobListener;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Who may take up a broken link. The fake peer states no ports, as if it came through a relay. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ResumingPeerTest {
  private static final Job PAIR = job("job", "a", "b");
  private static final NetworkOptions PATIENT =
      NetworkOptions.defaults().withSilenceTimeout(Duration.ofHours(1));
  private static final Hello FIRST = withId(Handshake.hello(PAIR, PATIENT), 1);
  private static final Hello AGAIN = FIRST.toBuilder().setResuming(true).build();
  private static final Control NOTHING_YET = Frames.progress(0, 0, 0, false);

  private final LoopbackCluster cluster = LoopbackCluster.create(List.of("a", "b", "c"), "dealer");

  @Test
  void onlyTheSameMemberWithTheSameLinkIdResumes() throws InterruptedException {
    try (Communicator a = brokenLink()) {
      try (FakePeer otherMember = call("c", AGAIN);
          FakePeer otherLink = call("b", withId(AGAIN, 2))) {
        otherMember.dropped.join();
        otherLink.dropped.join();
        assertThat(List.of(otherMember.answer, otherLink.answer)).noneMatch(Future::isDone);
      }
      try (FakePeer b = call("b", AGAIN)) {
        assertThat(b.answer.join().getHello().getLinkId()).isEqualTo(FIRST.getLinkId());
        b.send(NOTHING_YET).sendFrame(4, 4).send(Frames.GOODBYE).send(Frames.END);
        assertThat(a.receive("b", 0)).isEmpty();
        b.dropped.join();
      }
    }
  }

  @Test
  void aRestartedPeerEndsTheJobAndIsNotTakenIn() throws InterruptedException {
    try (Communicator a = brokenLink();
        FakePeer b = call("b", withId(FIRST, 2))) {
      assertThatThrownBy(() -> a.receive("b", 1))
          .hasMessage("a lost its connection to b, which has started anew");
      b.dropped.join();
      assertThat(b.answer).isNotDone();
    }
  }

  @Test
  void aRestartedListenerSaysSoAndKeepsWaiting() throws InterruptedException {
    var a = Members.join(cluster, "a", PAIR, PATIENT);
    try (FakePeer old = call("b", AGAIN)) {
      assertThat(old.answer.join().getAbort().getMessage())
          .isEqualTo("b lost its connection to a, which has started anew");
    }
    List<Communicator> pair = List.of(Members.join(cluster, "b", PAIR, PATIENT).join(), a.join());
    Members.atEach(pair, Communicator::barrier);
    Members.atEach(pair, Communicator::close);
  }

  @Test
  void theDealerTellsALateCallerWhyTheJobFailed() throws InterruptedException {
    Hello first = withId(Handshake.hello(job("job", "b", "dealer"), PATIENT), 1);
    try (JobListener listener =
        JobListener.listen(cluster.cluster(), cluster.key("dealer"), PATIENT)) {
      Communicator dealer;
      try (FakePeer b = new FakePeer(cluster, "b", "dealer")) {
        b.sendTogether(Frames.hello(first), Frames.READY);
        dealer = listener.accept().communicator();
      }
      dealer.abort("its disk is full");
      dealer.close();
      try (FakePeer b = new FakePeer(cluster, "b", "dealer")) {
        b.send(Frames.hello(first.toBuilder().setResuming(true).build()));
        assertThat(b.answer.join().getAbort().getMessage()).contains("its disk is full");
      }
    }
  }

  @Test
  void aReceiptForDataThatWasNeverSentEndsTheJob() throws InterruptedException {
    try (Communicator a = brokenLink();
        FakePeer b = call("b", AGAIN)) {
      b.send(Frames.progress(0, 300, 0, false));
      assertThatThrownBy(() -> a.receive("b", 1)).hasMessageStartingWith("b sent a a receipt");
    }
  }

  @Test
  void creditWithoutAReceiptEndsTheJob() throws InterruptedException {
    try (Communicator a = brokenLink();
        FakePeer b = call("b", AGAIN)) {
      b.send(Frames.progress(0, 0, Frames.WINDOW_BYTES, false));
      assertThatThrownBy(() -> a.receive("b", 1)).hasMessageStartingWith("b sent a credit that");
    }
  }

  @Test
  void aPathThatLetsNoDataThroughFailsAtTheTimeOut() throws InterruptedException {
    var joining =
        Members.join(cluster, "a", PAIR, PATIENT.withSilenceTimeout(Duration.ofMillis(200)));
    try (FakePeer b = new FakePeer(cluster, "b", "a")) {
      b.sendTogether(Frames.hello(FIRST), Frames.READY);
      try (Communicator a = joining.join()) {
        var waiting = Members.start(() -> a.receive("b", 1));
        while (!waiting.isDone()) {
          b.send(Frames.progress(300, 0, 0, false));
          Thread.sleep(5);
        }
        assertThat(Members.failureOf(waiting)).hasMessageStartingWith("a heard nothing from b");
      }
    }
  }

  /** Its port opens again once it has seen the break. */
  private Communicator brokenLink() throws InterruptedException {
    var joining = Members.join(cluster, "a", PAIR, PATIENT);
    try (FakePeer b = new FakePeer(cluster, "b", "a")) {
      b.sendTogether(Frames.hello(FIRST), Frames.READY);
      return joining.join();
    }
  }

  private FakePeer call(String name, Hello hello) throws InterruptedException {
    return new FakePeer(cluster, name, "a").send(Frames.hello(hello));
  }

  private static Hello withId(Hello hello, int id) {
    byte[] bytes = new byte[Handshake.LINK_ID_BYTES];
    Arrays.fill(bytes, (byte) id);
    return hello.toBuilder().setLinkId(ByteString.copyFrom(bytes)).build();
  }
}
