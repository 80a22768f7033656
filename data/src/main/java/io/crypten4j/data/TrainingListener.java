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

  /** Something about the run that every party is told alike. */
  default void announce(String news) {
    note(news);
  }

  /** Called before the first epoch of this run, and then after each. */
  default void epochsDone(int done, int total) {}
}
