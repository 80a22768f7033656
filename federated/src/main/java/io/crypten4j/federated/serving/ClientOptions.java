package io.crypten4j.federated.serving;

import io.crypten4j.federated.Attestation;
import io.crypten4j.federated.internal.Policy;
import io.crypten4j.federated.internal.Times;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a client demands of a service. Immutable. */
public final class ClientOptions {
  private final String job;
  private final @Nullable String terms;
  private final @Nullable String code;
  private final Duration timeout;

  private ClientOptions(
      String job, @Nullable String terms, @Nullable String code, Duration timeout) {
    this.job = job;
    this.terms = terms;
    this.code = code;
    this.timeout = timeout;
  }

  /** Any terms for this job that all servers attest, the client's own code, and two minutes. */
  public static ClientOptions forJob(String job) {
    return new ClientOptions(job, null, null, Duration.ofMinutes(2));
  }

  /** Accepts only the terms with this {@link InferenceServer#fingerprint}. */
  public ClientOptions withTerms(String fingerprint) {
    return new ClientOptions(job, Policy.hash("the terms", fingerprint), code, timeout);
  }

  /** Accepts only servers with this {@link Attestation#codeHash}, in place of the client's own. */
  public ClientOptions withCode(String hash) {
    return new ClientOptions(job, terms, Policy.hash("the code", hash), timeout);
  }

  /** Sets how long to wait for a server to start, and for an answer. */
  public ClientOptions withTimeout(Duration time) {
    return new ClientOptions(job, terms, code, Times.checked("the time-out", time));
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
