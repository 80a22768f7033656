package io.crypten4j.data;

import org.slf4j.LoggerFactory;

/** Where remarks on an owner's table go if the caller does not take them. */
final class Notes {
  private Notes() {}

  static void log(String note) {
    LoggerFactory.getLogger(Notes.class).info("{}", note);
  }
}
