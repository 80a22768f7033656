package io.crypten4j.comm.spi;

import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/** When a certificate holds, and what people are told of that. */
public final class Validity {
  private static final Duration WARNING = Duration.ofDays(30);
  private static final Duration BETWEEN_REMINDERS = Duration.ofDays(1);

  /** RFC 5280's value for a certificate without an end, which no clock can make fail. */
  private static final Instant NEVER = Instant.parse("9999-12-31T23:59:59Z");

  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** When each certificate was last named in the log. */
  private static final Map<X509Certificate, Instant> REMINDED = new ConcurrentHashMap<>();

  private Validity() {}

  /** Why the certificate is refused now, if it is: with its holder, the date and the remedy. */
  public static Optional<String> problem(X509Certificate certificate) {
    return problem(certificate, Instant.now());
  }

  static Optional<String> problem(X509Certificate certificate, Instant now) {
    Instant start = certificate.getNotBefore().toInstant();
    if (now.isAfter(end(certificate))) {
      return Optional.of(ending(certificate, "expired"));
    }
    if (now.isBefore(start) && isBounded(certificate)) {
      return Optional.of(
          "the certificate of %s is not valid before %s, and here it is %s; correct this clock, or the one where the certificate was made and then renew it"
              .formatted(holder(certificate), DATE.format(start), DATE.format(now)));
    }
    return Optional.empty();
  }

  /** The {@link #problem}, or else that the end is near. */
  public static Optional<String> warning(X509Certificate certificate) {
    return warning(certificate, Instant.now());
  }

  static Optional<String> warning(X509Certificate certificate, Instant now) {
    boolean near = now.plus(WARNING).isAfter(end(certificate));
    return problem(certificate, now)
        .or(() -> near ? Optional.of(ending(certificate, "expires")) : Optional.empty());
  }

  /** Logs the {@link #warning}, if there is one, at most once a day. */
  public static void remind(X509Certificate certificate) {
    Instant now = Instant.now();
    REMINDED.values().removeIf(time -> time.plus(BETWEEN_REMINDERS).isBefore(now));
    if (!REMINDED.containsKey(certificate)) {
      warning(certificate, now)
          .filter(text -> REMINDED.putIfAbsent(certificate, now) == null)
          .ifPresent(LoggerFactory.getLogger(Validity.class)::warn);
    }
  }

  /** Refuses this side's own certificate before any connection is tried. */
  public static void requireOwn(X509Certificate certificate) {
    Optional<String> problem = problem(certificate);
    if (problem.isPresent()) {
      throw new IllegalArgumentException(problem.get());
    }
    remind(certificate);
  }

  /** The same check as a TLS engine expects it, which then sends the fitting alert. */
  static void check(X509Certificate certificate) throws CertificateException {
    remind(certificate);
    Optional<String> problem = problem(certificate);
    if (problem.isPresent()) {
      throw Instant.now().isAfter(end(certificate))
          ? new CertificateExpiredException(problem.get())
          : new CertificateNotYetValidException(problem.get());
    }
  }

  /** Such as "expires on 2030-01-31 12:00 UTC", for a line that people read. */
  public static String describe(X509Certificate certificate) {
    if (!isBounded(certificate)) {
      return "never expires";
    }
    String verb = Instant.now().isAfter(end(certificate)) ? "expired" : "expires";
    return verb + " on " + DATE.format(end(certificate));
  }

  private static String ending(X509Certificate certificate, String verb) {
    return "the certificate of %1$s %2$s on %3$s; %1$s must renew it, with --renew of 'crypten init member' or 'crypten init client', and all must list its new card"
        .formatted(holder(certificate), verb, DATE.format(end(certificate)));
  }

  private static boolean isBounded(X509Certificate certificate) {
    return end(certificate).isBefore(NEVER);
  }

  private static Instant end(X509Certificate certificate) {
    return certificate.getNotAfter().toInstant();
  }

  private static String holder(X509Certificate certificate) {
    return certificate.getSubjectX500Principal().getName().replaceFirst("^CN=", "");
  }
}
