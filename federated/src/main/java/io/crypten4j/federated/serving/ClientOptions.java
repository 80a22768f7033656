package io.crypten4j.federated.serving;

import io.crypten4j.core.audit.Audit;
import io.crypten4j.federated.Attestation;
import io.crypten4j.federated.internal.Policy;
import io.crypten4j.federated.internal.Times;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a client demands of a service. Immutable. */
public final class ClientOptions {
  private final String job;
  private final @Nullable String terms;
  private final @Nullable String code;
  private final Duration timeout;
  private final @Nullable Audit audit;

  private ClientOptions(
      String job,
      @Nullable String terms,
      @Nullable String code,
      Duration timeout,
      @Nullable Audit audit) {
    this.audit = audit;
    this.job = job;
    this.terms = terms;
    this.code = code;
    this.timeout = timeout;
  }

  /** Any terms for this job that all servers attest, the client's own code, and two minutes. */
  public static ClientOptions forJob(String job) {
    return new ClientOptions(job, null, null, Duration.ofMinutes(2), null);
  }

  /** Accepts only the terms with this {@link InferenceServer#fingerprint}. */
  public ClientOptions withTerms(String fingerprint) {
    return new ClientOptions(job, Policy.hash("the terms", fingerprint), code, timeout, audit);
  }

  /** Accepts only servers with this {@link Attestation#codeHash}, in place of the client's own. */
  public ClientOptions withCode(String hash) {
    return new ClientOptions(job, terms, Policy.hash("the code", hash), timeout, audit);
  }

  /** Sets how long to wait for a server to start, and for an answer. */
  public ClientOptions withTimeout(Duration time) {
    return new ClientOptions(job, terms, code, Times.checked("the time-out", time), audit);
  }

  /** Keeps a record of the servers, the terms, and the shape of each query and answer. */
  public ClientOptions withAudit(Audit kept) {
    return new ClientOptions(job, terms, code, timeout, kept);
  }

  Optional<Audit> audit() {
    return Optional.ofNullable(audit);
  }

  String job() {
    return job;
  }

  @Nullable String terms() {
    return terms;
  }

  @Nullable String code() {
    return code;
  }

  Duration timeout() {
    return timeout;
  }
}
