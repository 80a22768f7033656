package io.crypten4j.comm.internal.transport;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the chains of exceptions that Netty and the TLS engines raise. */
final class Causes {
  private static final int MAX_DEPTH = 16;

  private Causes() {}

  static boolean include(@Nullable Throwable error, Class<? extends Throwable> type) {
    return chain(error).anyMatch(type::isInstance);
  }

  private static Stream<Throwable> chain(@Nullable Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(MAX_DEPTH);
  }
}
