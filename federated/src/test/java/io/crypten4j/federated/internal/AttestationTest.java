package io.crypten4j.federated.internal;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.PeerException;
import io.crypten4j.federated.Attestation;
import io.crypten4j.federated.AttestationException;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.wire.AttestationChallenge;
import io.crypten4j.federated.internal.wire.AttestationGrpc;
import io.crypten4j.federated.internal.wire.AttestationReport;
import io.crypten4j.federated.internal.wire.SignedReport;
import io.grpc.Channel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class AttestationTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Policy POLICY = new Policy("job", null);
  private static final int BYTES = 1 << 16;

  private final LoopbackRoster local = LoopbackRoster.create(List.of("a", "b"), null, List.of("c"));
  private final Roster roster = local.roster();

  private AttestedServer host(Roster servers, String job) {
    return AttestedServer.start(servers, local.key("a"), job, BYTES);
  }

  private void attest(Roster clients, MemberKey key, Policy policy, Duration patience) {
    try (AttestedChannel connection = AttestedChannel.to(clients, key, "a", policy, BYTES)) {
      connection.attest(patience);
    }
  }

  private Roster with(MemberKey further) {
    return Roster.of(
        roster.cluster(),
        Map.of("a", roster.server("a").port(), "b", roster.server("b").port()),
        List.of(ClientCard.of(local.key("c")), ClientCard.of(further)));
  }

  @Test
  void refusesAnotherJobCodeOrList() {
    try (AttestedServer unused = host(roster, "job")) {
      MemberKey key = local.key("c");
      attest(roster, key, new Policy("job", Attestation.codeHash()), PATIENCE);
      assertThatThrownBy(() -> attest(roster, key, new Policy("other", null), PATIENCE))
          .isInstanceOf(AttestationException.class)
          .hasMessageContaining("another job");
      assertThatThrownBy(() -> attest(roster, key, new Policy("job", "0".repeat(64)), PATIENCE))
          .hasMessageContaining("other code");
      assertThatThrownBy(() -> attest(with(MemberKey.generate("d")), key, POLICY, PATIENCE))
          .hasMessageContaining("other members or clients");
    }
  }

  @Test
  void refusesAReplayedAlteredOrBorrowedReport() {
    ByteString nonce = ByteString.copyFromUtf8("n".repeat(32));
    AttestationReport claims = AttestationReports.claims(roster, local.key("a"), "job");
    SignedReport good = AttestationReports.sign(claims, nonce, local.key("a"));
    Consumer<SignedReport> check =
        report -> AttestationReports.check(report, nonce, roster.server("a"), roster, POLICY);
    check.accept(good);

    SignedReport old =
        AttestationReports.sign(claims, ByteString.copyFrom(new byte[32]), local.key("a"));
    assertThatThrownBy(() -> check.accept(old)).hasMessageContaining("replay");
    assertThatThrownBy(() -> check.accept(old.toBuilder().setReport(good.getReport()).build()))
        .hasMessageContaining("altered");
    assertThatThrownBy(() -> check.accept(good.toBuilder().clearSignature().build()))
        .hasMessageContaining("altered");
    assertThatThrownBy(() -> check.accept(AttestationReports.sign(claims, nonce, local.key("b"))))
        .hasMessageContaining("not signed by it");
    AttestationReport ofOther = AttestationReports.claims(roster, local.key("b"), "job");
    assertThatThrownBy(() -> check.accept(AttestationReports.sign(ofOther, nonce, local.key("a"))))
        .hasMessageContaining("another TLS key");
  }

  @Test
  void letsInListedClientsOnly() {
    MemberKey stranger = MemberKey.generate("d");
    assertThatThrownBy(() -> attest(roster, stranger, POLICY, PATIENCE))
        .hasMessageContaining("does not list this key of d");
    try (AttestedServer unused = host(roster, "job")) {
      attest(roster, local.key("c"), POLICY, PATIENCE);
      assertThatThrownBy(() -> attest(with(stranger), stranger, POLICY, PATIENCE))
          .isExactlyInstanceOf(PeerException.class)
          .hasMessageContaining("list");
    }
  }

  @Test
  void refusesAServerWithAnotherKey() {
    MemberKey impostor = MemberKey.generate("a");
    Member real = roster.cluster().member("a");
    Roster own =
        Roster.of(
            Cluster.of(List.of(Member.at("a", real.address(), false, impostor.certificate()))),
            Map.of("a", roster.server("a").port()),
            List.of(ClientCard.of(local.key("c"))));
    try (AttestedServer unused = AttestedServer.start(own, impostor, "job", BYTES)) {
      assertThatThrownBy(() -> attest(roster, local.key("c"), POLICY, PATIENCE))
          .hasMessageContaining("another certificate");
    }
  }

  @Test
  void attestsARestartedServerAgain() {
    try (AttestedChannel connection =
        AttestedChannel.to(roster, local.key("c"), "a", POLICY, BYTES)) {
      Channel first;
      try (AttestedServer unused = host(roster, "job")) {
        first = connection.call(PATIENCE, channel -> channel);
      }
      try (AttestedServer unused = host(roster, "other")) {
        var challenge =
            AttestationChallenge.newBuilder().setNonce(ByteString.copyFrom(new byte[32])).build();
        var stub = AttestationGrpc.newBlockingStub(first);
        assertThatThrownBy(() -> stub.attest(challenge)).hasMessageContaining("UNAVAILABLE");
        assertThatThrownBy(() -> connection.call(PATIENCE, channel -> channel))
            .isInstanceOf(AttestationException.class);
      }
    }
  }
}
