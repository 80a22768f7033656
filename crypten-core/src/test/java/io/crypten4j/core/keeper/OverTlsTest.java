package io.crypten4j.core.keeper;

import static io.crypten4j.core.keeper.Shop.OPTIONS;
import static io.crypten4j.core.keeper.Shop.PARTIES;
import static io.crypten4j.core.keeper.Shop.SCORE;
import static io.crypten4j.core.keeper.Shop.failure;
import static io.crypten4j.core.keeper.Shop.options;
import static io.crypten4j.core.keeper.Shop.parties;
import static io.crypten4j.core.keeper.Shop.row;
import static io.crypten4j.core.keeper.Shop.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.spi.tls.JobListener;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("long")
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OverTlsTest {
  private final Shop shop = new Shop();
  private final ArrayDeque<AutoCloseable> open = new ArrayDeque<>();
  private LoopbackCluster local = LoopbackCluster.create(PARTIES, "dealer");

  /** The vendor's latest session, through which a test kills it. */
  private final AtomicReference<Session> vendorsSession = new AtomicReference<>();

  @AfterEach
  void closeAll() throws Exception {
    while (!open.isEmpty()) {
      open.pop().close();
    }
  }

  private void startDealer() {
    Dealer dealer = Dealer.listen(local.cluster(), local.key("dealer"));
    open.push(dealer);
    new Thread(dealer::serveAll).start();
  }

  private SessionKeeper start(String party, KeeperOptions options) {
    SessionKeeper keeper =
        SessionKeeper.connect(
            local.cluster(),
            local.key(party),
            "scores",
            options,
            (mpc, handlers) -> {
              if (party.equals("vendor")) {
                vendorsSession.set(mpc);
              }
              shop.setUp(mpc, handlers);
            });
    open.push(keeper);
    return keeper;
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SIMULATE")
  void everyProtocolOutlastsBadRequestsAndADeath(Protocol protocol) {
    local = LoopbackCluster.create(parties(protocol), "dealer");
    startDealer();
    Map<String, SessionKeeper> keepers = new HashMap<>();
    parties(protocol).forEach(party -> keepers.put(party, start(party, options(protocol))));
    SessionKeeper keeper = keepers.get("shop");
    BadRequestsTest.assertEachFailsAlone(keeper);

    CompletableFuture<Double> running = shop.hold(keeper, 1);
    CompletableFuture<Double> waiting = keeper.submit(SCORE, row(2));
    vendorsSession.get().abort();
    shop.gate.release();

    assertThat(failure(running))
        .isInstanceOf(SessionUnavailableException.class)
        .hasCauseInstanceOf(PeerException.class)
        .hasMessageContaining("vendor");
    assertThat(waiting.join()).isEqualTo(4);
    assertThat(keeper.health().sessions()).isEqualTo(2);
  }

  @Test
  void aDeathWhileIdleIsMendedWithoutARequest() {
    startDealer();
    start("vendor", OPTIONS);
    SessionKeeper keeper = start("shop", OPTIONS);
    until(() -> keeper.health().isUp());

    vendorsSession.get().abort();

    until(() -> keeper.health().equals(new KeeperHealth(true, "up", 0, 2)));
    assertThat(keeper.call(SCORE, row(1))).isEqualTo(2);
  }

  @Test
  void aDealerMayDieAndReturn() {
    start("vendor", OPTIONS);
    SessionKeeper keeper = start("shop", OPTIONS);
    try (JobListener first =
        JobListener.listen(local.cluster(), local.key("dealer"), NetworkOptions.defaults())) {
      Communicator links = first.accept().communicator();
      CompletableFuture<Void> dealing =
          CompletableFuture.runAsync(() -> Dealer.serve(links), task -> new Thread(task).start());
      assertThat(keeper.call(SCORE, row(1))).isEqualTo(2);
      links.abort("it lost power");
      assertThat(failure(dealing)).hasCauseInstanceOf(PeerException.class);
    }
    until(() -> !keeper.health().isUp());
    CompletableFuture<Double> meanwhile = keeper.submit(SCORE, row(2));

    startDealer();

    assertThat(meanwhile.join()).isEqualTo(4);
  }

  @Test
  void eitherPartyMayLeaveAndReturn() {
    SessionKeeper first = start("shop", OPTIONS);
    CompletableFuture<Double> early = first.submit(SCORE, row(1));
    assertThat(first.health())
        .isEqualTo(new KeeperHealth(false, "waiting for the other members", 1, 0));
    SessionKeeper vendor = start("vendor", OPTIONS);
    assertThatThrownBy(() -> vendor.call(SCORE, row(1)))
        .hasMessage("only shop makes requests, and this is vendor");
    startDealer();
    assertThat(early.join()).isEqualTo(2);

    vendor.close();
    until(() -> first.health().detail().equals("vendor has closed its keeper"));
    CompletableFuture<Double> meanwhile = first.submit(SCORE, row(2));
    SessionKeeper returned = start("vendor", OPTIONS);
    assertThat(meanwhile.join()).isEqualTo(4);

    first.close();
    until(() -> !returned.health().isUp());
    assertThat(start("shop", OPTIONS).call(SCORE, row(3))).isEqualTo(6);
  }

  @Test
  void aHandlerThatIgnoresInterruptsHoldsUpNoLaterSession() {
    startDealer();
    start("vendor", OPTIONS);
    SessionKeeper keeper = start("shop", OPTIONS.withRunLimit(Duration.ofMillis(500)));
    open.push(shop.gate::release);

    assertThat(failure(keeper.submit(Shop.HELD, row(1)))).hasMessageContaining("withRunLimit");

    until(() -> keeper.health().equals(new KeeperHealth(true, "up", 0, 2)));
  }

  @Test
  void aSessionEndsWithItsCertificates() {
    local = LoopbackCluster.create(PARTIES, "dealer", Duration.ofSeconds(4));
    SessionKeeper keeper;
    try {
      startDealer();
      start("vendor", OPTIONS);
      keeper = start("shop", OPTIONS.withSessionWait(Duration.ZERO));
    } catch (IllegalArgumentException | PeerException e) {
      assertThat(e).as("on a machine too slow to start in time").hasMessageContaining("expired on");
      return;
    }

    until(() -> keeper.health().detail().contains("expired on"));

    assertThatThrownBy(() -> keeper.call(SCORE, row(1)))
        .isInstanceOf(SessionUnavailableException.class);
  }

  @Test
  void partiesMustAgreeOnWhoAsks() {
    startDealer();
    start("vendor", KeeperOptions.forRequester("vendor"));
    SessionKeeper keeper = start("shop", OPTIONS);

    until(() -> keeper.health().detail().contains("'keep a session for vendor'"));
    assertThat(vendorsSession).hasNullValue();
  }

  @Test
  void aSupplierOfSessionsIsCalledUntilItGivesOne() {
    startDealer();
    start("vendor", OPTIONS);
    AtomicInteger tries = new AtomicInteger();
    Supplier<Session> sessions =
        () -> {
          if (tries.incrementAndGet() == 1) {
            throw new IllegalArgumentException("the cluster file is being replaced");
          }
          return Session.connect(local.cluster(), local.key("shop"), "scores");
        };

    try (SessionKeeper keeper = SessionKeeper.over(sessions, OPTIONS, shop::setUp)) {
      assertThat(keeper.call(SCORE, row(1))).isEqualTo(2);
    }
  }

  @Test
  void whatCouldNeverConnectIsRefusedAtTheStart() {
    assertThatThrownBy(() -> start("dealer", OPTIONS)).hasMessageContaining("the parties are");
    assertThatThrownBy(() -> start("shop", options(Protocol.SIMULATE)))
        .hasMessageContaining("one process");
    assertThatThrownBy(
            () ->
                SessionKeeper.connect(
                    local.cluster(), MemberKey.generate("shop"), "scores", OPTIONS, shop::setUp))
        .hasMessageContaining("another certificate");
  }
}
