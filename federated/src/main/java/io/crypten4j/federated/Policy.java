package io.crypten4j.federated;

import io.crypten4j.federated.internal.Digests;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a client demands of a server's signed report before it sends a share: the client's own
 * roster, this job, and this code.
 *
 * <p>The report is signed by a software key. <b>No hardware vouches for it</b>: it exposes a server
 * that was set up wrongly, and not one whose operator lies.
 */
public final class Policy {
  private final String job;
  private final @Nullable String code;

  private Policy(String job, @Nullable String code) {
    this.job = job;
    this.code = code;
  }

  /** Demands the job with this text, on the same build of the library as this process has. */
  public static Policy forJob(String job) {
    return new Policy(job, null);
  }

  /** This policy, for servers whose {@link #ownCode} is another. */
  public Policy withCode(String hexHash) {
    if (!hexHash.matches("\\p{XDigit}{64}")) {
      throw new IllegalArgumentException(
          "the code's hash is '" + hexHash + "'; expected 64 hexadecimal digits");
    }
    return new Policy(job, hexHash.toLowerCase(Locale.ROOT));
  }

  /** The SHA-256 digest of the library's classes in this process, which its servers report. */
  public static String ownCode() {
    return Digests.ofCode();
  }

  /** The text of the job that is demanded. */
  public String job() {
    return job;
  }

  /** The hash of the code that is demanded. */
  public String code() {
    return code == null ? ownCode() : code;
  }
}
