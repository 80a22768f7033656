package io.crypten4j.comm.internal.transport;

import static io.crypten4j.comm.internal.transport.Members.atEach;
import static io.crypten4j.comm.internal.transport.Members.failureOf;
import static io.crypten4j.comm.internal.transport.Members.job;
import static io.crypten4j.comm.internal.transport.Members.random;
import static io.crypten4j.comm.internal.transport.Members.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Job;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.Reduction;
import io.crypten4j.comm.TlsNetwork;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.frames.Frames;
import io.crypten4j.comm.internal.frames.Handshake;
import io.crypten4j.comm.spi.tls.TlsJobs;
import io.netty.handler.ssl.SslProvider;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TlsNetworkTest {
  private static final NetworkOptions DEFAULTS = NetworkOptions.defaults();
  private static final NetworkOptions IMPATIENT =
      DEFAULTS.withConnectTimeout(Duration.ofMillis(300));
  private static final Job PAIR = job("job", "a", "b");

  private final LoopbackCluster cluster = LoopbackCluster.create(List.of("a", "b", "c"), null);

  @Test
  void membersStartInAnyOrder() throws InterruptedException {
    Job job = job("job", "c", "a", "b");
    var b = join("b", job);
    Thread.sleep(100);
    var c = join("c", job);
    Thread.sleep(100);
    List<Communicator> all = List.of(join("a", job).join(), b.join(), c.join());
    atEach(all, me -> assertThat(me.allReduce(new long[] {1}, Reduction.SUM)).containsExactly(3));
    atEach(all, Communicator::close);
  }

  @Test
  void namesTheMemberThatNeverStarts() {
    PeerException listening = failureOf(Members.join(cluster, "a", PAIR, IMPATIENT));
    assertThat(listening).hasMessageStartingWith("a gave up after 0.3 s of waiting for b");
    assertThat(listening.peer()).isEqualTo("b");
    assertThat(failureOf(Members.join(cluster, "b", PAIR, IMPATIENT)))
        .hasMessageContaining("waiting for " + cluster.cluster().member("a"));
  }

  @Test
  void saysWhichPortIsTaken() throws Exception {
    Member a = cluster.cluster().member("a");
    try (ServerSocket other = new ServerSocket(a.port(), 1, InetAddress.getByName(a.host()))) {
      assertThatThrownBy(
              () -> TlsNetwork.connect(cluster.cluster(), cluster.key("a"), PAIR, DEFAULTS))
          .isInstanceOf(UncheckedIOException.class)
          .hasMessageStartingWith("a cannot listen on 127.0.0.1:" + other.getLocalPort());
    }
  }

  @Test
  void bothLearnThatTheJobIdsDiffer() {
    for (var member : List.of(join("a", job("x", "a", "b")), join("b", job("y", "a", "b")))) {
      assertThat(failureOf(member)).hasMessageContainingAll("job id", "a has 'x'", "b has 'y'");
    }
  }

  @Test
  void aLatecomerLearnsThatTheMembersDiffer() throws InterruptedException {
    Job job = job("job", "a", "b", "c");
    var a = joinPatiently("a", job);
    var b = joinPatiently("b", job("job", "b", "a", "c"));
    Thread.sleep(200);
    for (var member : List.of(a, b, joinPatiently("c", job))) {
      assertThat(failureOf(member)).hasMessageContainingAll("members", "[a, b, c]", "[b, a, c]");
    }
  }

  @Test
  void refusesAnotherWireVersion() throws InterruptedException {
    var a = join("a", PAIR);
    Hello hello = Handshake.hello(PAIR, DEFAULTS).toBuilder().setWireVersion(99).build();
    try (FakePeer b = new FakePeer(cluster, "b", "a")) {
      assertThat(b.send(Frames.hello(hello)).answer.join().getHello().getWireVersion())
          .isEqualTo(Frames.WIRE_VERSION);
      assertThat(failureOf(a)).hasMessageContainingAll("wire version", "b has '99'");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"JDK", "OPENSSL_REFCNT"})
  void eachSideRefusesAnUnknownCertificate(SslProvider tls) {
    var a = start(() -> TlsJobs.connect(cluster.cluster(), cluster.key("a"), PAIR, DEFAULTS, tls));
    MemberKey otherB = MemberKey.generate("b");
    assertThatThrownBy(() -> TlsJobs.connect(with(otherB), otherB, PAIR, DEFAULTS, tls))
        .hasMessageContaining("refused the certificate of b");
    Cluster otherA = with(MemberKey.generate("a"));
    assertThatThrownBy(() -> TlsJobs.connect(otherA, cluster.key("b"), PAIR, DEFAULTS, tls))
        .hasMessageContaining("showed a certificate that is not in the cluster file of b");
    assertThatThrownBy(() -> TlsJobs.connect(cluster.cluster(), otherB, PAIR, DEFAULTS, tls))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("does not match");
    assertRuns(a);
  }

  @Test
  void dropsStrangersAndGoesOn() throws Exception {
    var a = join("a", PAIR);
    try (FakePeer oversized = new FakePeer(cluster, "b", "a");
        FakePeer early = new FakePeer(cluster, "b", "a");
        FakePeer otherJob = new FakePeer(cluster, "c", "a");
        Socket garbage = new Socket("127.0.0.1", cluster.cluster().member("a").port());
        Socket idle = new Socket("127.0.0.1", garbage.getPort())) {
      oversized.sendFrame(Integer.MAX_VALUE, 0).dropped.join();
      early.sendFrame(8, 8).dropped.join();
      assertThat(otherJob.enter(job("other", "a", "c")).answer.join().hasAbort()).isTrue();
      garbage.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes("US-ASCII"));
      garbage.getInputStream().readAllBytes();
      assertRuns(a);
      idle.getInputStream().readAllBytes();
    }
  }

  @Test
  void aLostPeerIsNamed() throws InterruptedException {
    var joining = join("a", PAIR);
    FakePeer b = new FakePeer(cluster, "b", "a").enter(PAIR);
    try (Communicator a = joining.join()) {
      b.close();
      assertThatThrownBy(() -> a.receive("b", 1))
          .hasMessageStartingWith("a lost its connection to b");
    }
  }

  @Test
  void aFrozenPeerFailsAtTheTimeOut() throws InterruptedException {
    var joining =
        Members.join(cluster, "a", PAIR, DEFAULTS.withSilenceTimeout(Duration.ofMillis(500)));
    try (FakePeer b = new FakePeer(cluster, "b", "a")) {
      b.enter(PAIR);
      try (Communicator a = joining.join()) {
        assertThatThrownBy(() -> a.receive("b", 1))
            .hasMessageStartingWith("a heard nothing from b for 0.5 s");
      }
    }
  }

  @Test
  @Tag("long")
  void aBusyPeerIsNotADeadOneEvenWithFullBuffers() throws InterruptedException {
    var joining =
        Members.join(cluster, "a", PAIR, DEFAULTS.withSilenceTimeout(Duration.ofSeconds(10)));
    try (Communicator b = join("b", PAIR).join();
        Communicator a = joining.join()) {
      long[] words = random(1, 3 << 20);
      a.send("b", words);
      b.send("a", words);
      Thread.sleep(13_000);
      assertArrayEquals(words, a.receive("b", words.length));
      assertArrayEquals(words, b.receive("a", words.length));
    }
  }

  @Test
  void aPeerCannotFillTheMemory() throws InterruptedException {
    var joining = join("a", PAIR);
    try (FakePeer b = new FakePeer(cluster, "b", "a").enter(PAIR);
        Communicator a = joining.join()) {
      for (int i = 0; i < 260; i++) {
        b.sendFrame(1 << 16, 1 << 16);
      }
      b.dropped.join();
      assertThatThrownBy(() -> a.receive("b", 1)).hasMessageContaining("b sent a more data than");
    }
  }

  @Test
  void shapingHoldsDataBack() {
    List<Communicator> pair =
        Members.overTls(List.of("a", "b"), DEFAULTS.withShaping(100, 80), SslProvider.JDK);
    long start = System.nanoTime();
    pair.get(0).send("b", new long[125_000]);
    pair.get(1).receive("a", 125_000);
    // Only a lower bound, which no load on the machine can break: 50 ms, and 1 MB at 10 MB/s.
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(150));
    atEach(pair, Communicator::close);
  }

  @Test
  void aLongImitatedWireHoldsNoMoreThanThePeerHasRoomFor() throws InterruptedException {
    List<Communicator> pair =
        Members.overTls(List.of("a", "b"), DEFAULTS.withShaping(60_000, 0), SslProvider.JDK);
    Producer producer = new Producer(pair.get(0).link("b"));
    assertThat(producer.sentOnceStopped()).isBetween(Producer.MAX_UNREAD - 1, Producer.MAX_UNREAD);
    pair.get(0).abort("it has seen enough");
    assertThat(failureOf(producer.done).peer()).isEqualTo("a");
    atEach(pair, Communicator::close);
  }

  private void assertRuns(CompletableFuture<Communicator> a) {
    try (Communicator b = join("b", PAIR).join();
        Communicator joined = a.join()) {
      joined.send("b", new long[] {7});
      assertThat(b.receive("a", 1)).containsExactly(7);
    }
  }

  private Cluster with(MemberKey key) {
    return Cluster.of(
        cluster.cluster().members().stream()
            .map(
                m ->
                    m.name().equals(key.name())
                        ? Member.at(m.name(), m.address(), false, key.certificate())
                        : m)
            .toList());
  }

  private CompletableFuture<Communicator> join(String name, Job job) {
    return Members.join(cluster, name, job, DEFAULTS);
  }

  /** After a disagreement, it waits as long as it takes for a latecomer to hear of it. */
  private CompletableFuture<Communicator> joinPatiently(String name, Job job) {
    return start(
        () ->
            TlsJobs.connect(
                cluster.cluster(),
                cluster.key(name),
                job,
                DEFAULTS,
                ClusterTls.fastestProvider(),
                DEFAULTS.connectTimeout()));
  }
}
