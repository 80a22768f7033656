package io.crypten4j.comm.internal.transport;

import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Reads the chains of exceptions that Netty and the TLS engines raise. */
final class Causes {
  private static final int MAX_DEPTH = 16;

  private Causes() {}

  static boolean include(@Nullable Throwable error, Class<? extends Throwable> type) {
    return chain(error).anyMatch(type::isInstance);
  }

  /** Neither engine gives an alert's code other than in its message. */
  static boolean isCertificateAlert(@Nullable Throwable error) {
    return chain(error)
        .filter(SSLException.class::isInstance)
        .map(cause -> String.valueOf(cause.getMessage()).toLowerCase(Locale.ROOT))
        .anyMatch(message -> message.contains("alert") && message.contains("certificate"));
  }

  private static Stream<Throwable> chain(@Nullable Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(MAX_DEPTH);
  }
}
