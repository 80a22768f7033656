package io.crypten4j.federated.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.spi.Certificates;
import io.crypten4j.comm.spi.Credential;
import io.crypten4j.comm.spi.Sha256;
import io.crypten4j.federated.Attestation;
import io.crypten4j.federated.AttestationException;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.wire.AttestationReport;
import io.crypten4j.federated.internal.wire.SignedReport;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.util.Optional;

/** Makes and checks a server's signed report. */
final class AttestationReports {
  static final int NONCE_BYTES = 32;

  private static final String ALGORITHM = "SHA256withECDSA";

  /** Nothing that TLS signs with the same key starts so. */
  private static final byte[] CONTEXT = "crypten4j attestation 1\n".getBytes(US_ASCII);

  private AttestationReports() {}

  /** All of a report but its nonce. */
  static AttestationReport claims(Roster roster, MemberKey key, String job) {
    return AttestationReport.newBuilder()
        .setCertificateHash(Certificates.fingerprint(key.certificate()))
        .setRosterHash(roster.fingerprint())
        .setMembersHash(roster.membersFingerprint())
        .setCodeHash(Attestation.codeHash())
        .setJobHash(Sha256.hex(job))
        .build();
  }

  static SignedReport sign(AttestationReport claims, ByteString nonce, MemberKey key) {
    ByteString report = claims.toBuilder().setNonce(nonce).build().toByteString();
    try {
      Signature signer = Signature.getInstance(ALGORITHM);
      signer.initSign(Credential.of(key).privateKey());
      signer.update(CONTEXT);
      signer.update(report.toByteArray());
      return SignedReport.newBuilder()
          .setReport(report)
          .setSignature(ByteString.copyFrom(signer.sign()))
          .build();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM cannot sign with " + ALGORITHM, e);
    }
  }

  static void check(
      SignedReport signed, ByteString nonce, Member server, Roster roster, Policy policy) {
    AttestationReport report =
        verified(signed, server)
            .orElseThrow(
                () -> new AttestationException(server.name(), "is altered, or not signed by it"));
    require(report.getNonce().equals(nonce), server, "is a replay: it answers another challenge");
    require(
        report.getCertificateHash().equals(server.fingerprint()), server, "is for another TLS key");
    if (policy.sameClients()) {
      require(
          report.getRosterHash().equals(roster.fingerprint()),
          server,
          "lists other members or clients than the roster here");
    } else {
      require(
          report.getMembersHash().equals(roster.membersFingerprint()),
          server,
          "lists other members than the roster here");
    }
    require(
        report.getCodeHash().equals(policy.expectedCode()),
        server,
        "names other code than the expected " + policy.expectedCode());
    require(
        report.getJobHash().equals(Sha256.hex(policy.job())),
        server,
        "names another job, or other settings, than expected here");
  }

  private static Optional<AttestationReport> verified(SignedReport signed, Member server) {
    try {
      Signature verifier = Signature.getInstance(ALGORITHM);
      verifier.initVerify(server.certificate().getPublicKey());
      verifier.update(CONTEXT);
      verifier.update(signed.getReport().toByteArray());
      return verifier.verify(signed.getSignature().toByteArray())
          ? Optional.of(AttestationReport.parseFrom(signed.getReport()))
          : Optional.empty();
    } catch (GeneralSecurityException | InvalidProtocolBufferException e) {
      return Optional.empty();
    }
  }

  private static void require(boolean holds, Member server, String otherwise) {
    if (!holds) {
      throw new AttestationException(server.name(), otherwise);
    }
  }
}
