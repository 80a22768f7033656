package io.crypten4j.test.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.gson.JsonObject;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.InMemoryNetwork;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.DType;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Audit;
import io.crypten4j.core.audit.AuditRecord;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.io.Shares;
import io.crypten4j.core.keeper.KeeperOptions;
import io.crypten4j.core.keeper.RequestType;
import io.crypten4j.core.keeper.SessionKeeper;
import io.crypten4j.core.spi.ClientShares;
import io.crypten4j.core.spi.audit.JobAudit;
import io.crypten4j.data.PrivateJoin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(300)
class SessionAuditTest {
  private static final List<String> TWO = List.of("a", "b");

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"DEALER", "SPDZ2K", "SIMULATE"})
  void everyKindOfDisclosureIsEnteredAtEveryParty(Protocol protocol) {
    try (Audit audit = Records.open(folder)) {
      Session.local(
          TWO,
          Settings.defaults().withProtocol(protocol).withAudit(audit),
          mpc -> {
            Tensor x = Tensor.secret(mpc.party("a"), () -> PlainTensor.of(1.5, 2.5, 3.5));
            Purpose.of("the squares", () -> x.square().revealTo(mpc.party("b")));
            x.gt(2).reveal();
            x.gt(2).reveal();
            mpc.share(mpc.party("b"), () -> PlainTensor.ofLongs(7, 8)).toBinary().reveal();
            mpc.revealFrom(mpc.party("b"), () -> new byte[5]);
            mpc.party("a").run(() -> "local");
            Shares.save(mpc, Map.of("x", x), Map.of(), folder.resolve(mpc.self().name()));
          });

      assertThat(audit.records()).hasSize(protocol == Protocol.SIMULATE ? 1 : 3);
      for (String party : protocol == Protocol.SIMULATE ? List.of("a") : TWO) {
        assertThat(Records.disclosures(audit.of(party)))
            .filteredOn(line -> !line.startsWith("overflow") && !line.contains("each party could"))
            .containsExactly(
                "steps >[a,b%s] none [] x1".formatted(protocol.hasDealer() ? ",dealer" : ""),
                "input a>[b] real [3] x1",
                "reveal >[b] real [3] x1 the squares",
                "reveal >[a,b] bool [3] x2",
                "input b>[a] int [2] x1",
                "reveal >[a,b] int [2] x1",
                "message b>[a] bytes [5] x1",
                "status a>[b] bytes [0] x1",
                "save >[a,b] real [3] x1");
        assertThat(Records.disclosures(audit.of(party)))
            .contains("overflow >[a,b] bool [1] x1 the squares");
        assertThat(outcomes(audit.of(party))).containsExactly("finished");
      }
    }
  }

  @Test
  void sharesForAClientAndTheMatchesOfAJoinAreEntered() {
    try (Audit audit = Records.open(folder)) {
      Session.local(
          TWO,
          Settings.defaults().withAudit(audit),
          mpc -> {
            ClientShares.revealShares(
                mpc, List.of(mpc.share(mpc.party("a"), () -> PlainTensor.ofLongs(1, 2))));
            PrivateJoin.revealMatches(
                mpc, me -> me.rank() == 0 ? List.of("x", "y", "z") : List.of("y", "w"));
          });

      assertThat(Records.disclosures(audit.of("b")))
          .contains(
              "export >[outside the session] int [2] x1",
              "matches >[a] bool [3] x1 the ids that all owners hold",
              "matches >[b] bool [2] x1 the ids that all owners hold");
    }
  }

  @Test
  void anOverflowLeavesItsVerdictAndNoReveal() {
    try (Audit audit = Records.open(folder)) {
      assertThatThrownBy(
              () ->
                  Session.local(
                      TWO,
                      Settings.defaults().withAudit(audit),
                      mpc ->
                          Tensor.secret(mpc.party("a"), () -> PlainTensor.of(1e8))
                              .square()
                              .reveal()))
          .isInstanceOf(OverflowException.class);

      for (String party : TWO) {
        assertThat(Records.disclosures(audit.of(party)))
            .contains("overflow >[a,b] bool [1] x1")
            .noneMatch(line -> line.startsWith("reveal"));
        assertThat(outcomes(audit.of(party))).containsExactly("failed");
      }
      assertThat(outcomes(audit.of("dealer"))).containsExactly("failed");
    }
  }

  @Test
  void whatCannotBeEnteredDoesNotLeave() {
    Audit audit = Records.open(folder);
    List<Communicator> network = InMemoryNetwork.connect(List.of("a", "b", "dealer"));
    new Thread(() -> catchThrowable(() -> Dealer.serve(network.get(2)))).start();
    Function<Session, Tensor> input =
        mpc -> {
          Tensor x = Tensor.secret(mpc.party("a"), () -> PlainTensor.ofLongs(42));
          mpc.sync();
          return x;
        };
    CompletableFuture<Optional<PlainTensor>> atB =
        CompletableFuture.supplyAsync(
            () -> {
              try (Session mpc = Session.over(network.get(1), Settings.defaults())) {
                return input.apply(mpc).revealTo(mpc.party("b"));
              }
            },
            task -> new Thread(task).start());
    Session mpc = Session.over(network.get(0), Settings.defaults().withAudit(audit));
    Tensor x = input.apply(mpc);

    audit.close();

    assertThatThrownBy(() -> x.revealTo(mpc.party("b"))).hasMessageContaining("audit is closed");
    catchThrowable(mpc::close);
    assertThatThrownBy(atB::join).hasCauseInstanceOf(PeerException.class);
  }

  @Test
  @Tag("long")
  void aSessionOverTlsHasItsJobAndEveryFingerprint() {
    LoopbackCluster local = LoopbackCluster.create(List.of("a", "b", "c"), null);
    try (Audit audit = Records.open(folder)) {
      Settings settings = Settings.defaults().withProtocol(Protocol.THREE_PARTY).withAudit(audit);
      local.cluster().parties().stream()
          .map(
              name ->
                  CompletableFuture.runAsync(
                      () -> {
                        try (Session mpc =
                            Session.connect(local.cluster(), local.key(name), "census", settings)) {
                          Tensor.secret(mpc.party("a"), () -> PlainTensor.ofLongs(1))
                              .revealTo(mpc.party("c"));
                        }
                      },
                      task -> new Thread(task).start()))
          .toList()
          .forEach(CompletableFuture::join);

      assertThat(audit.records())
          .hasSize(3)
          .allSatisfy(
              record -> {
                assertThat(Records.lines(record, "member"))
                    .extracting(line -> line.get("fingerprint").getAsString())
                    .isEqualTo(
                        local.cluster().members().stream().map(Member::fingerprint).toList());
                assertThat(Records.lines(record, "disclosure"))
                    .extracting(line -> line.get("job").getAsString())
                    .containsOnly("census");
                assertThat(Records.disclosures(record)).contains("reveal >[c] int [1] x1");
                assertThat(Records.lines(record, "session").get(0).get("terms").toString())
                    .contains("three-party");
              });
    }
  }

  @Test
  void aKeepersRequestsAreEnteredAtEveryParty() {
    RequestType<String, String> echo = new RequestType<>("echo");
    try (Audit audit = Records.open(folder)) {
      KeeperOptions options =
          KeeperOptions.forRequester("a").withSettings(Settings.defaults().withAudit(audit));
      try (SessionKeeper keeper =
          SessionKeeper.local(
              TWO, options, (mpc, handlers) -> handlers.add(echo, input -> Optional.of("done")))) {
        keeper.call(echo, "one");
        keeper.call(echo, "two");
      }
      for (String party : TWO) {
        assertThat(Records.disclosures(audit.of(party)))
            .contains("message a>[b] bytes [4] x2 to name a request");
      }
    }
  }

  @Test
  void aLongRunKeepsASmallRecordThatIsExactBeforeItEnds() throws IOException {
    try (Audit audit = Records.open(folder)) {
      JobAudit job = JobAudit.of(Optional.of(audit), "a", TWO);
      for (int step = 0; step < 100_000; step++) {
        job.reveal(null, DType.REAL, Shape.of());
      }
      assertThat(Records.disclosures(audit.of("a")))
          .containsExactly("reveal >[a,b] real [] x100000");

      for (int rows = 1; rows <= 5000; rows++) {
        job.reveal("b", DType.INT, Shape.of(rows, 3));
      }
      List<JsonObject> lines = Records.lines(audit.of("a"), "disclosure");
      assertThat(lines.stream().mapToLong(line -> line.get("count").getAsLong()).sum())
          .isEqualTo(105_000);
      assertThat(lines).hasSize(1 + 256 + 5);
      assertThat(lines.get(lines.size() - 1).toString())
          .contains("\"shape_at_most\":[8192,4]", "\"count\":904");
      assertThat(Files.size(audit.of("a").file())).isLessThan(70_000);
    }
  }

  private static List<String> outcomes(AuditRecord record) {
    return Records.lines(record, "session-end").stream()
        .map(line -> line.get("outcome").getAsString())
        .toList();
  }
}
