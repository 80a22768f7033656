package io.crypten4j.core.keeper;

import org.jspecify.annotations.Nullable;

/**
 * A request has no result because the session ended under it, none came in time, or the keeper is
 * closed. A keeper that is open gets a new session by itself, so the request may be made again. It
 * is never repeated for the caller, since it may have run in part or in full.
 */
public final class SessionUnavailableException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  SessionUnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
