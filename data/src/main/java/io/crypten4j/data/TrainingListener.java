package io.crypten4j.data;

import org.slf4j.LoggerFactory;

/** Follows a training at one party, on the thread that runs it. */
public interface TrainingListener {
  /** Logs the notes through SLF4J, and ignores progress. */
  TrainingListener LOG = new TrainingListener() {};

  /** Something that the owner should know about its own table. */
  default void note(String note) {
    LoggerFactory.getLogger(TrainingListener.class).info("{}", note);
  }

  /** Called with 0 before the first epoch, and then after each. */
  default void epochsDone(int done, int total) {}
}
