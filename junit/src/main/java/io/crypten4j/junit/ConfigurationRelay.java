package io.crypten4j.junit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/**
 * Lets the parties' JVMs read JUnit's configuration in the test's. An extension can look a
 * parameter up but cannot list them, so a party asks for each key that it needs, by a file.
 */
final class ConfigurationRelay implements AutoCloseable {
  private static final long POLL_NANOS = 1_000_000;
  private static final String QUESTION = ".question";
  private static final String ANSWER = ".answer";

  /** Starts the answer for a key that is set, perhaps to nothing. */
  private static final String SET = "=";

  private final Path folder;
  private final List<String> parties;
  private final Function<String, Optional<String>> parameters;
  private final Thread thread = new Thread(this::answerAll, "junit-configuration");
  private volatile boolean closed;

  /** Answers in the test's JVM, until it is closed. */
  ConfigurationRelay(
      Path folder, List<String> parties, Function<String, Optional<String>> parameters) {
    this.folder = folder;
    this.parties = parties;
    this.parameters = parameters;
    thread.setDaemon(true);
    thread.start();
  }

  /** Asks in a party's JVM, which ends if the test's does. */
  static synchronized Optional<String> ask(Path folder, String party, String key) {
    StatusFiles.publish(folder.resolve(party + QUESTION), key.getBytes(StandardCharsets.UTF_8));
    Optional<String> answer = take(folder.resolve(party + ANSWER));
    while (answer.isEmpty()) {
      LockSupport.parkNanos(POLL_NANOS);
      answer = take(folder.resolve(party + ANSWER));
    }
    return answer.filter(text -> text.startsWith(SET)).map(text -> text.substring(SET.length()));
  }

  private void answerAll() {
    try {
      while (!closed) {
        parties.forEach(this::answer);
        LockSupport.parkNanos(POLL_NANOS);
      }
    } catch (UncheckedIOException e) {
      if (!closed) {
        throw e;
      }
    }
  }

  private void answer(String party) {
    take(folder.resolve(party + QUESTION))
        .map(key -> parameters.apply(key).map(value -> SET + value).orElse(""))
        .ifPresent(
            text ->
                StatusFiles.publish(
                    folder.resolve(party + ANSWER), text.getBytes(StandardCharsets.UTF_8)));
  }

  private static Optional<String> take(Path file) {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    try {
      String text = Files.readString(file);
      Files.delete(file);
      return Optional.of(text);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot pass on JUnit's configuration", e);
    }
  }

  @Override
  public void close() {
    closed = true;
  }
}
