package io.crypten4j.core.keeper;

import java.util.regex.Pattern;

/**
 * One kind of request to a {@link SessionKeeper}. Parties know it by its name alone.
 *
 * @param <I> the type of its input, which stays with the requester
 * @param <O> the type of its result
 */
@SuppressWarnings("UnusedTypeParameter") // They tie a call to its handler.
public record RequestType<I, O>(String name) {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_./-]{1,64}");

  /** Checks the name. */
  public RequestType {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "'%s' cannot name a type of request; use 1 to 64 letters, digits, '_', '.', '/' and '-'"
              .formatted(name));
    }
  }
}
