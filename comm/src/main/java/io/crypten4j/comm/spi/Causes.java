package io.crypten4j.comm.spi;

import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the chains of exceptions that Netty and the TLS engines raise. */
public final class Causes {
  private static final int MAX_DEPTH = 16;

  private Causes() {}

  public static boolean include(@Nullable Throwable error, Class<? extends Throwable> type) {
    return find(error, type).isPresent();
  }

  public static Optional<Throwable> find(
      @Nullable Throwable error, Class<? extends Throwable> type) {
    return chain(error).filter(type::isInstance).findFirst();
  }

  private static Stream<Throwable> chain(@Nullable Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(MAX_DEPTH);
  }
}
