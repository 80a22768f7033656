package io.crypten4j.core.io;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Errors that name the file at fault. */
final class Failures {
  private Failures() {}

  static IllegalArgumentException refused(String name, String fault) {
    return new IllegalArgumentException(name + " " + fault);
  }

  static RuntimeException reading(String name, IOException cause) {
    return cause instanceof EOFException
        ? refused(name, "is cut short: it ends before its data does")
        : new UncheckedIOException("cannot read " + name + ": " + reason(cause), cause);
  }

  static UncheckedIOException writing(String name, IOException cause) {
    return new UncheckedIOException("cannot write " + name + ": " + reason(cause), cause);
  }

  private static String reason(IOException cause) {
    if (cause instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    }
    String reason =
        cause instanceof FileSystemException fault ? fault.getReason() : cause.getMessage();
    return reason == null ? cause.getClass().getSimpleName() : reason;
  }
}
