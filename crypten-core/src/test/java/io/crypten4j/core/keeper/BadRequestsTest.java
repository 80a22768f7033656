package io.crypten4j.core.keeper;

import static io.crypten4j.core.keeper.Shop.OPTIONS;
import static io.crypten4j.core.keeper.Shop.PARTIES;
import static io.crypten4j.core.keeper.Shop.SCORE;
import static io.crypten4j.core.keeper.Shop.failure;
import static io.crypten4j.core.keeper.Shop.options;
import static io.crypten4j.core.keeper.Shop.parties;
import static io.crypten4j.core.keeper.Shop.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.PeerException;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.Placed;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.core.TrafficLimitException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BadRequestsTest {
  private static final RequestType<Double, Boolean> OTHER = new RequestType<>("other");
  private static final RequestType<PlainTensor, PlainTensor> DECLARED =
      new RequestType<>("declared");

  private final Shop shop = new Shop();

  @ParameterizedTest
  @EnumSource(names = {"DEALER", "THREE_PARTY", "SIMULATE"})
  void failAloneInOneSession(Protocol protocol) {
    try (SessionKeeper keeper =
        SessionKeeper.local(parties(protocol), options(protocol), shop::setUp)) {
      assertEachFailsAlone(keeper);
    }
  }

  static void assertEachFailsAlone(SessionKeeper keeper) {
    Map<double[], String> bad =
        Map.of(
            new double[] {1, 2, 3}, "[3]",
            new double[] {1, Double.NaN}, "NaN at index [1]",
            new double[] {1e30, 0}, "out of range",
            new double[0], "out of bounds",
            new double[] {0, 1e9}, "overflow");
    bad.forEach(
        (row, reason) -> {
          CompletableFuture<Double> before = keeper.submit(SCORE, row(1));
          CompletableFuture<Double> refused = keeper.submit(SCORE, row);
          assertThat(keeper.call(SCORE, row(2))).isEqualTo(4);
          assertThat(before.join()).isEqualTo(2);
          assertThat(failure(refused))
              .hasMessageContaining(reason)
              .isInstanceOfSatisfying(
                  BadRequestException.class, e -> assertThat(e.party()).isEqualTo("shop"));
        });
    assertThat(keeper.health()).isEqualTo(new KeeperHealth(true, "up", 0, 1));
  }

  @Test
  void anInputThatBreaksItsDeclarationKeepsTheSession() {
    BiConsumer<Session, Handlers> setup =
        (mpc, handlers) ->
            handlers.add(
                DECLARED,
                input -> {
                  PlainTensor[] own = new PlainTensor[1];
                  input.use(values -> own[0] = values);
                  return mpc.share(input.party(), Shape.of(2), DType.INT, () -> own[0])
                      .revealTo(input.party());
                });
    try (SessionKeeper keeper = SessionKeeper.local(PARTIES, OPTIONS, setup)) {
      assertThatThrownBy(() -> keeper.call(DECLARED, PlainTensor.ofLongs(1)))
          .isInstanceOf(BadRequestException.class)
          .hasMessageContaining("declared as INT [2]");

      assertThat(keeper.call(DECLARED, PlainTensor.ofLongs(1, 2)).toLongs()).containsExactly(1, 2);
      assertThat(keeper.health().sessions()).isOne();
    }
  }

  @Test
  void noPartyReadsAnothersError() {
    Map<String, Throwable> seen = new ConcurrentHashMap<>();
    Function<Placed<Double>, Optional<Boolean>> handler =
        input -> {
          Session mpc = input.party().session();
          Party failing = mpc.party(input.revealText(number -> number > 0 ? "vendor" : "shop"));
          try {
            return Optional.of(failing.run(BadRequestsTest::throwPrivately) != null);
          } catch (RuntimeException e) {
            seen.put(mpc.self().name(), e);
            throw e;
          }
        };
    try (SessionKeeper keeper = keeperWith(handler)) {
      Throwable atVendor = failure(keeper.submit(OTHER, 1.0));
      assertThat(((BadRequestException) atVendor).party()).isEqualTo("vendor");
      assertThat(atVendor + " " + atVendor.getCause()).doesNotContain("4711");

      assertThat(failure(keeper.submit(OTHER, -1.0))).hasMessageContaining("account 4711");
      assertThat(seen.get("vendor"))
          .isInstanceOf(PeerException.class)
          .hasNoCause()
          .hasMessageNotContaining("4711");
      assertThat(keeper.health().sessions()).isOne();
    }
  }

  @Test
  void anErrorThatEndsTheSessionReachesOnlyItsOwnCaller() {
    AtomicBoolean ran = new AtomicBoolean();
    Function<Placed<Double>, Optional<Boolean>> handler =
        input -> {
          ran.set(true);
          input.party().session().abort();
          return Optional.of(throwPrivately() != null);
        };
    CompletableFuture<Boolean> next = new CompletableFuture<>();
    BiConsumer<Session, Handlers> setup =
        (mpc, handlers) -> {
          if (ran.get()) {
            next.join();
          }
          handlers.add(OTHER, handler);
        };
    try (SessionKeeper keeper = SessionKeeper.local(PARTIES, options(Protocol.SIMULATE), setup)) {
      assertThat(failure(keeper.submit(OTHER, 1.0)))
          .isInstanceOf(SessionUnavailableException.class)
          .hasMessageContaining("4711");

      Shop.until(() -> !keeper.health().isUp());
      assertThat(keeper.health().detail())
          .isEqualTo("the session ended during the request 'other'");
      next.complete(true);
    }
  }

  private static Object throwPrivately() {
    throw new IllegalStateException("account 4711 is blocked");
  }

  @Test
  void aTypeRunsOnlyIfEveryPartyServesIt() {
    AtomicBoolean ran = new AtomicBoolean();
    BiConsumer<Session, Handlers> setup =
        (mpc, handlers) -> {
          shop.setUp(mpc, handlers);
          if (mpc.party("shop").isSelf()) {
            handlers.add(OTHER, input -> Optional.of(ran.getAndSet(true)));
          }
        };
    try (SessionKeeper keeper = SessionKeeper.local(PARTIES, OPTIONS, setup)) {
      assertThatThrownBy(() -> keeper.call(OTHER, 1.0))
          .isInstanceOf(BadRequestException.class)
          .hasMessage("vendor has no handler for 'other'");

      assertThat(keeper.call(SCORE, row(1))).isEqualTo(2);
      assertThat(ran).isFalse();
    }
  }

  @Test
  void aFailureAtTheHandlersEndCountsAtAllParties() {
    try (SessionKeeper keeper =
        keeperWith(input -> Optional.of(input.party().isSelf() || throwPrivately() != null))) {
      assertThatThrownBy(() -> keeper.call(OTHER, 1.0))
          .isInstanceOf(BadRequestException.class)
          .hasMessage("the request 'other' failed at vendor; its own log says why");
      assertThat(keeper.call(SCORE, row(1))).isEqualTo(2);
      assertThat(keeper.health().sessions()).isOne();
    }
  }

  @Test
  void aHandlerThatFallsOutOfStepCostsASessionButNoOtherRequest() {
    Function<Placed<Double>, Optional<Boolean>> handler =
        input -> {
          if (input.party().isSelf()) {
            throwPrivately();
          }
          return input.share(PlainTensor::scalar).revealTo(input.party()).map(unused -> true);
        };
    try (SessionKeeper keeper = keeperWith(handler)) {
      CompletableFuture<Boolean> bad = keeper.submit(OTHER, 1.0);

      assertThat(keeper.call(SCORE, row(1))).isEqualTo(2);
      assertThat(failure(bad)).isInstanceOf(BadRequestException.class).hasMessageContaining("4711");
      assertThat(keeper.health().sessions()).isEqualTo(2);
    }
  }

  @Test
  void aHandlerMustGiveAResultAndNotWaitForItsOwnKeeper() {
    CompletableFuture<SessionKeeper> own = new CompletableFuture<>();
    Function<Placed<Double>, Optional<Boolean>> handler =
        input -> {
          input.use(
              number -> {
                if (number > 0) {
                  own.join().call(SCORE, row(number));
                }
              });
          return Optional.empty();
        };
    try (SessionKeeper keeper = keeperWith(handler)) {
      own.complete(keeper);
      assertThatThrownBy(() -> keeper.call(OTHER, 0.0)).hasMessageContaining("gave no result");
      assertThatThrownBy(() -> keeper.call(OTHER, 1.0)).hasMessageContaining("its own keeper");
    }
  }

  @Test
  void aRequestThatPassesTheTrafficLimitEndsOnlyItsSession() {
    KeeperOptions limited =
        OPTIONS.withSettings(Settings.defaults().withTrafficLimitBytes(200_000));
    try (SessionKeeper keeper =
        SessionKeeper.local(
            PARTIES,
            limited,
            (mpc, handlers) ->
                handlers.add(
                    DECLARED,
                    input -> input.share(values -> values).relu().revealTo(input.party())))) {
      assertThatThrownBy(() -> keeper.call(DECLARED, PlainTensor.of(new double[20_000])))
          .isInstanceOf(SessionUnavailableException.class)
          .hasCauseInstanceOf(TrafficLimitException.class);
      assertThat(keeper.call(DECLARED, PlainTensor.of(1.5)).item()).isEqualTo(1.5);
    }
  }

  @Test
  void badOptionsAreRefusedAtOnce() {
    assertThatThrownBy(() -> SessionKeeper.local(List.of("a", "b"), OPTIONS, shop::setUp))
        .hasMessage("the requester is 'shop', but the parties are [a, b]");
    assertThatThrownBy(
            () -> SessionKeeper.local(PARTIES, options(Protocol.THREE_PARTY), shop::setUp))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> OPTIONS.withQueueLength(0)).hasMessageContaining("expected 1 to");
    assertThatThrownBy(() -> OPTIONS.withRunLimit(Duration.ZERO)).hasMessageContaining("1 ms");
    assertThatThrownBy(() -> new RequestType<>("two words")).hasMessageContaining("cannot name");
  }

  private SessionKeeper keeperWith(Function<Placed<Double>, Optional<Boolean>> handler) {
    return SessionKeeper.local(
        PARTIES,
        OPTIONS,
        (mpc, handlers) -> {
          shop.setUp(mpc, handlers);
          handlers.add(OTHER, handler);
        });
  }
}
