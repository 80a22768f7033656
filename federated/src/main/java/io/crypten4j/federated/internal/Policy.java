package io.crypten4j.federated.internal;

import io.crypten4j.federated.Attestation;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a client demands of a server's report, besides its own roster.
 *
 * @param code the hash of the server's code, or null for this process's own
 * @param sameClients whether the server must list the same clients too, and not only the same
 *     members
 */
public record Policy(String job, @Nullable String code, boolean sameClients) {
  public Policy(String job, @Nullable String code) {
    this(job, code, true);
  }

  /** A SHA-256 digest that a user gave, in the form that reports have. */
  public static String hash(String what, String hex) {
    if (!hex.matches("\\p{XDigit}{64}")) {
      throw new IllegalArgumentException(
          "the hash of " + what + " is '" + hex + "'; expected 64 hexadecimal digits");
    }
    return hex.toLowerCase(Locale.ROOT);
  }

  String expectedCode() {
    return code == null ? Attestation.codeHash() : code;
  }
}
