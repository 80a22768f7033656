package io.crypten4j.test.failures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.crypten4j.comm.Communicator;
import io.crypten4j.test.failures.Relay.Cut;
import io.crypten4j.test.failures.Relay.Fault;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job outlives breaks of its connections, with nothing lost or repeated. */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BrokenConnectionTest {
  /** More than the bytes of TLS's handshake and of all greetings. */
  private static final int HANDSHAKE_BYTES = 3000;

  private final Relay relay = new Relay();
  private final Site site = new Site().publish(relay::to, "bank", "shop", "dealer");

  @AfterEach
  void stop() throws IOException {
    relay.close();
  }

  @Test
  void aSecretComputationHasTheResultAndCostOfAnUnbrokenOne() {
    assertComputesDespiteCuts(site, 4, 1);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"bank", "dealer"})
  void soDoesOneWhoseOutboundMemberCallsThroughAProxy(String outbound) throws IOException {
    try (Proxy proxy = new Proxy()) {
      site.publish(proxy::to, "bank", "shop", "dealer").outboundOnly(outbound);
      for (String name : List.of("bank", "shop", "dealer")) {
        String url = proxy.url(name.equals("bank") ? "http" : "socks5", Proxy.LOGIN);
        site.set(name, options -> options.withProxy(url));
      }
      assertComputesDespiteCuts(site, 10, 2);
    }
  }

  @Tag("long")
  @Test
  void messagesLargerThanTheWindowSurviveCutsInsideFrames() {
    relay.plan(seeded(3, 5 << 20));
    List<Communicator> pair = site.pair("job");
    Site.exchange(pair, 1, 3 << 20, 0, 40_000, 7);
    Site.atEach(pair, Communicator::close);
    assertThat(relay.cuts()).isGreaterThan(9);
  }

  @Tag("long")
  @Test
  void everyKindOfBreakIsMended() {
    withOwnRelays(
        List.of(Fault.values()),
        (fault, relayed, own) -> {
          own.inTurn(new Cut(100_000, fault));
          List<Communicator> pair = relayed.pair("job");
          Site.exchange(pair, 50_000, 50_000);
          Site.atEach(pair, Communicator::close);
          assertThat(own.cuts()).isPositive();
        });
  }

  @Tag("long")
  @Test
  void aBreakAtAnyPointOfTheFirstHandshakeOrOfTheNextIsMended() {
    List<Cut> cuts =
        IntStream.range(0, HANDSHAKE_BYTES / 40)
            .mapToObj(
                i ->
                    new Cut(40 * i, List.of(Fault.RESET, Fault.CLOSE, Fault.BLACK_HOLE).get(i % 3)))
            .toList();
    withOwnRelays(
        cuts,
        (cut, relayed, own) -> {
          own.inTurn(cut, new Cut(HANDSHAKE_BYTES, Fault.RESET), cut);
          List<Communicator> pair = relayed.pair("job");
          Site.exchange(pair, 1000);
          Site.atEach(pair, Communicator::close);
          assertThat(own.cuts()).isGreaterThanOrEqualTo(3);
        });
  }

  @Tag("long")
  @Test
  void closeDeliversWhereverItIsCut() {
    withOwnRelays(
        IntStream.range(0, 24).boxed().toList(),
        (i, relayed, own) -> {
          List<Communicator> pair = relayed.pair("job");
          Site.exchange(pair, 1);
          Communicator leaving = pair.get(i % 2);
          Communicator staying = pair.get(1 - i % 2);
          own.cut(new Cut(i / 2 * 18L, Fault.RESET));
          leaving.send(staying.name(), Site.words("last", 10));
          leaving.close();
          assertArrayEquals(Site.words("last", 10), staying.receive(leaving.name(), 10));
          assertThatThrownBy(() -> staying.receive(leaving.name(), 1))
              .hasMessageContaining("left the job");
          staying.close();
        });
  }

  @Tag("long")
  @Test
  void jobsThatShareAPortOutliveARestartOfTheRelay() throws Exception {
    List<List<Communicator>> jobs =
        IntStream.range(0, 4).mapToObj(i -> site.pair("job" + i)).toList();
    relay.close();
    // Longer than a member on the same machine is waited for.
    Thread.sleep(1500);
    relay.restart();
    Site.atEach(jobs, pair -> Site.exchange(pair, 1000));
    Site.atEach(jobs, pair -> Site.atEach(pair, Communicator::close));
  }

  @Tag("long")
  @Test
  void aBreakThatLastsFailsAtTheTimeOutAndSaysWhatIsInTheWay() throws IOException {
    Site.PARTIES.forEach(
        name -> site.set(name, options -> options.withSilenceTimeout(Duration.ofSeconds(8))));
    List<Communicator> pair = site.pair("job");
    relay.close();
    assertThatThrownBy(() -> pair.get(0).receive("shop", 1))
        .hasMessageStartingWith("bank lost its connection to shop");
    assertThatThrownBy(() -> pair.get(1).receive("bank", 1))
        .hasMessageEndingWith("cut off (connection refused)");
    Site.atEach(pair, Communicator::close);
  }

  private void assertComputesDespiteCuts(Site broken, int steps, long seed) {
    relay.plan(seeded(seed, 40_000));
    List<Site.Outcome> outcomes = broken.compute(steps);
    assertThat(outcomes).isEqualTo(new Site().compute(steps));
    assertThat(outcomes.get(0).values()).isEqualTo(Site.expected(steps));
    assertThat(relay.cuts()).isGreaterThanOrEqualTo(steps);
  }

  /** One cut in four falls into the handshake of the connection that was to mend the last. */
  private static Supplier<Cut> seeded(long seed, int mostBytes) {
    Random random = new Random(seed);
    return () ->
        new Cut(
            random.nextInt(random.nextInt(4) == 0 ? HANDSHAKE_BYTES : mostBytes),
            random.nextBoolean() ? Fault.RESET : Fault.CLOSE);
  }

  private interface Scene<T> {
    void play(T item, Site relayed, Relay own);
  }

  /** All at once, since they mostly wait. */
  private static <T> void withOwnRelays(List<T> items, Scene<T> scene) {
    Site.atEach(
        items,
        item -> {
          try (Relay own = new Relay()) {
            scene.play(item, new Site().publish(own::to, "bank"), own);
          } catch (IOException | RuntimeException | AssertionError e) {
            throw new AssertionError("at " + item, e);
          }
        });
  }
}
