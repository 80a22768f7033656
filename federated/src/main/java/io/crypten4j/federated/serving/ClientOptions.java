package io.crypten4j.federated.serving;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a client demands of a service.
 *
 * @param terms the service's {@link InferenceServer#fingerprint}, or null for any terms on which
 *     all servers agree
 * @param code the hash of the servers' code, or null for the client's own
 * @param timeout how long to wait for a server to start, and for an answer
 */
public record ClientOptions(
    String job, @Nullable String terms, @Nullable String code, Duration timeout) {
  /** Any terms for this job, the client's own code, and a time-out of two minutes. */
  public static ClientOptions forJob(String job) {
    return new ClientOptions(job, null, null, Duration.ofMinutes(2));
  }

  /** Accepts only the terms with this fingerprint. */
  public ClientOptions withTerms(String fingerprint) {
    return new ClientOptions(job, fingerprint, code, timeout);
  }

  /** Accepts only the code with this hash. */
  public ClientOptions withCode(String hexHash) {
    return new ClientOptions(job, terms, hexHash, timeout);
  }

  /** With another time-out. */
  public ClientOptions withTimeout(Duration time) {
    return new ClientOptions(job, terms, code, time);
  }
}
