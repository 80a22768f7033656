package io.crypten4j.comm;

import io.crypten4j.comm.spi.Credential;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;

/**
 * One member's private P-256 key, with its name and certificate. It never leaves that member. Only
 * this library implements it.
 */
public interface MemberKey {
  /** How long a new certificate holds, unless another lifetime is given: 730 days. */
  Duration DEFAULT_LIFETIME = Duration.ofDays(730);

  /** Makes a fresh key, and a self-signed certificate for it with the {@link #DEFAULT_LIFETIME}. */
  static MemberKey generate(String name) {
    return generate(name, DEFAULT_LIFETIME);
  }

  /** The same with another lifetime, from a second to 36,500 days. */
  static MemberKey generate(String name, Duration lifetime) {
    return PrivateMemberKey.generate(name, lifetime);
  }

  /**
   * The same private key with a new certificate, whose lifetime starts now. The old one may have
   * expired. What is stored under the key, such as a quota, stays; the fingerprint changes, so all
   * must list the new certificate.
   */
  static MemberKey renew(MemberKey key, Duration lifetime) {
    return PrivateMemberKey.renew(Credential.of(key), lifetime);
  }

  /** Reads a file made by {@link #write}. */
  static MemberKey read(Path file) {
    return PrivateMemberKey.read(file);
  }

  /** Writes a new file that only its owner can read. An existing file is an error, and is kept. */
  void write(Path file);

  /** The member's name. */
  String name();

  /** The public half, for the member's entry in a {@link Cluster}. */
  X509Certificate certificate();
}
