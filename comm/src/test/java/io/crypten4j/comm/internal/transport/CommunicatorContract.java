package io.crypten4j.comm.internal.transport;

import static io.crypten4j.comm.internal.transport.Members.atEach;
import static io.crypten4j.comm.internal.transport.Members.failureOf;
import static io.crypten4j.comm.internal.transport.Members.random;
import static io.crypten4j.comm.internal.transport.Members.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.Reduction;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What every transport must do. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class CommunicatorContract {
  private static final int WORDS_PER_MB = 1 << 17;

  private List<Communicator> all;
  private Communicator a;
  private Communicator b;
  private Communicator c;

  abstract List<Communicator> connect(List<String> names);

  @BeforeEach
  void connectThree() {
    all = connect(List.of("a", "b", "c"));
    a = all.get(0);
    b = all.get(1);
    c = all.get(2);
  }

  @AfterEach
  void closeAll() {
    atEach(all, Communicator::close);
  }

  @Test
  void keepsMessagesOfEverySizeAndKindInOrder() {
    int[] lengths = {0, 1, 2, 7, 2047, 2048, 8191, 32766, 32767, 32768, 32769, 100_003, 0, 1};
    for (int length : lengths) {
      a.link("b").send(random(length, length + 5), 3, length);
      a.link("b").send(bytes(length * 3));
    }
    a.link("b").flush();
    for (int length : lengths) {
      long[] into = new long[length + 2];
      b.link("a").receive(into, 1, length);
      long[] expected = new long[length + 2];
      System.arraycopy(random(length, length + 5), 3, expected, 1, length);
      assertArrayEquals(expected, into);
      assertArrayEquals(bytes(length * 3), b.link("a").receive(length * 3));
    }
  }

  @Test
  void copiesWordsWhenTheyAreSent() {
    long[] words = {1, 2};
    a.link("b").send(words, 0, 2);
    Arrays.fill(words, 9);
    a.link("b").flush();
    assertThat(b.receive("a", 2)).containsExactly(1, 2);
  }

  @Test
  void runsEveryCollective() {
    atEach(
        all,
        me -> {
          int rank = me.members().indexOf(me.name());
          long[] own = {1L << rank, Long.MAX_VALUE};
          assertThat(me.broadcast("b", own)).containsExactly(2, Long.MAX_VALUE);
          List<long[]> parts = List.of(new long[] {10}, new long[] {11}, new long[] {12});
          assertThat(me.scatter("c", rank == 2 ? parts : List.of(), 1)).containsExactly(10 + rank);
          assertThat(me.gather("a", own).stream().map(words -> words[0]))
              .isEqualTo(rank == 0 ? List.of(1L, 2L, 4L) : List.of());
          assertThat(me.allGather(own).stream().map(words -> words[0])).containsExactly(1L, 2L, 4L);
          assertThat(me.reduce("b", own, Reduction.XOR).orElse(null))
              .isEqualTo(rank == 1 ? new long[] {7, Long.MAX_VALUE} : null);
          assertThat(me.allReduce(own, Reduction.SUM)).containsExactly(7, Long.MAX_VALUE - 2);
          assertThat(own).containsExactly(1L << rank, Long.MAX_VALUE);
        });
  }

  @Test
  void barrierWaitsForTheLast() throws InterruptedException {
    var first = start(() -> barrier(a));
    var second = start(() -> barrier(b));
    Thread.sleep(50);
    assertThat(first).isNotDone();
    c.barrier();
    assertThat(first.join() && second.join()).isTrue();
  }

  @Test
  void subgroupLeavesTheOthersOut() {
    atEach(
        List.of(a, c),
        me -> {
          try (Communicator pair = me.among(List.of("c", "a"))) {
            assertThat(pair.allReduce(new long[] {5}, Reduction.SUM)).containsExactly(10);
            assertThatThrownBy(() -> pair.link("b")).isInstanceOf(IllegalArgumentException.class);
          }
        });
    a.send("b", new long[] {3});
    assertThat(b.receive("a", 1)).containsExactly(3);
    assertThatThrownBy(() -> b.among(List.of("a", "c"))).hasMessageContaining("must include b");
  }

  @Test
  void bothSidesSendMoreThanAnyBufferBeforeReceiving() {
    long[] words = random(1, 24 * WORDS_PER_MB);
    a.send("b", words);
    b.send("a", words);
    assertArrayEquals(words, a.receive("b", words.length));
    assertArrayEquals(words, b.receive("a", words.length));
  }

  @Test
  void backlogHoldsAProducerBackUntilItsPeerReads() throws InterruptedException {
    Producer producer = new Producer(a.link("b"));
    for (int read = 0; read < Producer.MEGABYTES; read++) {
      assertThat(producer.sentOnceStopped() - read).isLessThanOrEqualTo(Producer.MAX_UNREAD);
      assertArrayEquals(Producer.MEGABYTE, b.receive("a", Producer.MEGABYTE.length));
    }
    producer.done.join();
  }

  @Test
  void abortWakesEveryWaiterAndNamesTheFirstCause() {
    var receiving = start(() -> b.receive("c", 1));
    var producing =
        start(
            () -> {
              c.send("b", new long[1]);
              c.send("a", new long[20 * WORDS_PER_MB]);
              c.link("a").awaitBacklog(0);
              return c.receive("b", 1);
            });
    receiving.join();
    var waiting = start(() -> b.receive("c", 1));
    a.abort("its disk is full");
    for (PeerException failure : List.of(failureOf(waiting), failureOf(producing))) {
      assertThat(failure).hasMessage("a stopped the job: its disk is full");
      assertThat(failure.peer()).isEqualTo("a");
    }
    b.abort("a later reason");
    assertThatThrownBy(() -> b.link("c").flush()).hasMessageContaining("disk is full");
    assertThatThrownBy(() -> a.send("b", new long[1])).hasMessageContaining("disk is full");
  }

  @Test
  void abortOvertakesDataThatNobodyReads() {
    a.send("b", new long[24 * WORDS_PER_MB]);
    a.abort("it failed");
    assertThatThrownBy(() -> b.receive("c", 1)).hasMessage("a stopped the job: it failed");
  }

  @Test
  void closeDeliversAndIsNoFailureForOthers() {
    long[] words = random(3, 20 * WORDS_PER_MB);
    a.link("b").send(words, 0, words.length);
    a.link("b").send(new long[] {4}, 0, 1);
    var closing = start(() -> close(a));
    assertArrayEquals(words, b.receive("a", words.length));
    assertThat(b.receive("a", 1)).containsExactly(4);
    closing.join();
    assertThatThrownBy(() -> b.receive("a", 1)).hasMessageContaining("a left the job");
    b.send("a", words);
    b.link("a").awaitBacklog(0);
    b.send("c", new long[] {5});
    assertThat(c.receive("b", 1)).containsExactly(5);

    b.abort("it cannot go on");
    assertThat(failureOf(start(() -> c.receive("b", 1))).peer()).isEqualTo("a");
  }

  @Test
  void bothCloseWithUnreadData() {
    a.send("b", new long[20 * WORDS_PER_MB]);
    b.send("a", new long[20 * WORDS_PER_MB]);
    atEach(List.of(a, b), Communicator::close);
    assertThatThrownBy(() -> c.receive("a", 1)).hasMessageContaining("a left the job");
  }

  @Test
  void closeWakesItsOwnWaiter() throws InterruptedException {
    var waiting = start(() -> a.receive("b", 1));
    Thread.sleep(20);
    a.close();
    assertThat(failureOf(waiting)).hasMessage("a has closed its connections");
  }

  @Test
  void interruptEndsAWaitAndTheJob() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> a.receive("b", 1)).isInstanceOf(PeerException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThatThrownBy(() -> b.receive("c", 1)).hasMessage("a stopped the job: it was interrupted");
  }

  @Test
  void wrongLengthFailsTheJob() {
    a.send("b", new long[3]);
    assertThatThrownBy(() -> b.receive("a", 4))
        .hasMessageStartingWith("a sent 3 words where b expected 4 words");
    assertThat(failureOf(start(() -> c.receive("b", 1))).peer()).isEqualTo("a");
  }

  @Test
  void wordsAreNoControlMessage() {
    a.send("b", new long[1]);
    assertThatThrownBy(() -> b.link("a").receive(8)).hasMessageStartingWith("a sent 1 word where");
  }

  @Test
  void oversizedControlMessageIsRefused() {
    a.link("b").send(new byte[9]);
    a.link("b").flush();
    assertThatThrownBy(() -> b.link("a").receive(8)).hasMessageContaining("at most 8 bytes");
  }

  @Test
  void unknownPeerIsNamed() {
    assertThatThrownBy(() -> a.link("z")).hasMessageContainingAll("'z'", "[a, b, c]");
    assertThatThrownBy(() -> a.link("a")).isInstanceOf(IllegalArgumentException.class);
  }

  private static boolean barrier(Communicator member) {
    member.barrier();
    return true;
  }

  private static boolean close(Communicator member) {
    member.close();
    return true;
  }

  private static byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }
}
