package io.crypten4j.federated.serving;

import static io.crypten4j.federated.serving.Deployment.DEALER;
import static io.crypten4j.federated.serving.Deployment.HELPER;
import static io.crypten4j.federated.serving.Deployment.OWNER;
import static io.crypten4j.federated.serving.Deployment.ask;
import static io.crypten4j.federated.serving.Deployment.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.DisagreementException;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.federated.AttestationException;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.onnx.OnnxExport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RestartTest {
  private static final double[][] ROW = {new Random(3).doubles(Models.WIDTH).toArray()};

  @TempDir Path folder;
  private Path model;
  private Deployment service;
  private InferenceClient ann;

  @AfterEach
  void close() {
    service.close();
  }

  @Test
  void theOwnerAndTheDealerReturnAfterDyingTogether() {
    start(Protocol.DEALER);
    long before = service.server(HELPER).cost().bytes();
    service.crash(DEALER);
    assertToldToAskAgain();
    service.crash(OWNER);
    assertToldToAskAgain();
    service.start(OWNER);
    service.start(DEALER);
    assertAnswered();
    // The masked weights, which are most of the traffic, were opened again.
    assertThat(service.server(HELPER).cost().bytes()).isGreaterThan(before * 19 / 10);
    assertThat(ann.quota().used()).isEqualTo(2);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(names = {"DEALER", "TWO_PARTY", "THREE_PARTY"})
  void everyMemberMayDieInTurn(Protocol protocol) {
    start(protocol);
    for (String member : service.members()) {
      service.crash(member);
      assertToldToAskAgain();
      service.start(member);
      assertAnswered();
    }
    assertThat(ann.quota().used()).isEqualTo(1 + service.members().size());
  }

  @Tag("long")
  @Test
  void aMemberThatReturnsChangedIsRefusedAndTheOthersWaitOn() {
    start(Protocol.DEALER);
    ServedModel served = service.model;
    ServerOptions options = service.options;
    service.crash(OWNER);
    service.model = served.withRange(new InputRange(-9, 9)).withQuota(7);
    assertOwnerRefused(IllegalArgumentException.class, "other terms (inputs, quota_rows)");
    service.model =
        ServedModel.of(Models.perceptron(folder, 2))
            .withRange(Deployment.RANGE)
            .withQuotaFile(served.quotaFile());
    assertOwnerRefused(IllegalArgumentException.class, "another model");
    service.model = served;
    service.options = options.withSettings(Settings.defaults().withFractionalBits(20));
    assertOwnerRefused(DisagreementException.class, "fractional bits");
    service.options = options;
    service.start(OWNER);
    assertAnswered();
  }

  @Tag("long")
  @Test
  void aClientRefusesServersThatAllReturnWithOtherTerms() {
    start(Protocol.DEALER);
    List.of(OWNER, HELPER).forEach(service::crash);
    service.model = service.model.withRange(new InputRange(-9, 9));
    List.of(OWNER, HELPER).forEach(service::start);
    assertThatThrownBy(this::assertAnswered).isInstanceOf(AttestationException.class);
    ann = service.client("ann");
    assertAnswered();
  }

  @Test
  void aStopWhileAServerIsAwayEndsTheDealerToo() {
    start(Protocol.DEALER);
    service.crash(OWNER);
    service.server(HELPER).close();
    assertThat(service.server(HELPER).await()).isEqualTo(HELPER);
    service.awaitDealer();
  }

  @Tag("long")
  @Test
  void theDealerIsToldOfTheEndThoughAWaitingServerKeepsDialling() {
    start(Protocol.DEALER);
    service.crash(HELPER);
    Farewell.toDealer(
        service.local.roster(), service.local.key(HELPER), service.options, Farewell.STOPPED);
    service.awaitDealer();
  }

  @Tag("long")
  @Test
  void aStopWhileTheDealerIsAwayEndsTheOtherServer() {
    start(Protocol.DEALER);
    service.crash(DEALER);
    assertToldToAskAgain();
    assertThatThrownBy(() -> ask(ann, ROW))
        .isInstanceOfSatisfying(
            AskAgainException.class, e -> assertThat(e.peer()).isEqualTo(DEALER));
    service.server(HELPER).close();
    assertThat(service.server(OWNER).await()).isEqualTo(HELPER);
  }

  @Tag("long")
  @Test
  void aModelThatCannotBeSharedEndsAllMembersAtTheStart() throws IOException {
    Linear broken = new Linear(2, 2);
    broken.weight().set(Tensor.full(Shape.of(2, 2), Double.NaN));
    service =
        new Deployment(
            Files.write(folder.resolve("nan.onnx"), OnnxExport.toBytes(broken, Shape.of(1, 2))),
            Protocol.DEALER);
    service.members().forEach(service::start);
    assertThatThrownBy(() -> service.server(OWNER))
        .hasCauseInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> service.server(HELPER))
        .hasMessageContaining("owner stopped the job: it could not start");
    assertThatThrownBy(service::awaitDealer).hasMessageContaining("as failed");
  }

  @Tag("long")
  @Test
  void aNewSessionDoesNotRenewTheLimitOnTraffic() {
    start(Protocol.DEALER);
    long once = service.server(HELPER).cost().bytes();
    service.close();
    service = new Deployment(model, Protocol.DEALER);
    service.options =
        service.options.withSettings(Settings.defaults().withTrafficLimitBytes(once * 3 / 2));
    ann = service.startAll().client("ann");
    assertAnswered();
    service.crash(DEALER);
    service.start(DEALER);
    assertThatThrownBy(
            () -> {
              for (int i = 0; i < 2; i++) {
                assertAnsweredUnlessEnded();
              }
            })
        .isInstanceOf(PeerException.class);
    assertThatThrownBy(service::awaitDealer).hasMessageContaining("as failed");
  }

  /** Gives up on a service that no longer listens. */
  private void assertAnsweredUnlessEnded() {
    patiently(
        () -> {
          try {
            return ask(ann, ROW);
          } catch (AskAgainException e) {
            throw e.getMessage().contains("cannot be reached")
                ? new PeerException(e.peer(), "it has ended")
                : e;
          }
        });
  }

  private void start(Protocol protocol) {
    model = Models.perceptron(folder);
    service = new Deployment(model, protocol);
    ann = service.startAll().client("ann");
    assertAnswered();
  }

  private void assertAnswered() {
    assertThat(patiently(() -> ask(ann, ROW)))
        .containsExactly(Models.plain(model, PlainTensor.of(ROW)), within(1e-3));
  }

  private void assertToldToAskAgain() {
    assertThatThrownBy(() -> ask(ann, ROW))
        .isInstanceOf(AskAgainException.class)
        .hasMessageContaining("ask again");
  }

  private void assertOwnerRefused(Class<? extends Exception> type, String reason) {
    service.start(OWNER);
    assertThatThrownBy(() -> service.server(OWNER))
        .cause()
        .isInstanceOf(type)
        .hasMessageContaining(reason);
    assertToldToAskAgain();
  }
}
