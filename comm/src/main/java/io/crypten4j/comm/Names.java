package io.crypten4j.comm;

import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;

/** Checks on members' names. */
final class Names {
  private static final Pattern VALID = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.-]{0,63}");

  private Names() {}

  /** Names in a cluster also name files, so they hold no separators. */
  static String valid(String name) {
    if (!VALID.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "'%s' cannot name a member; use 1 to 64 letters, digits, '_' and, after the first, '-' or '.'"
              .formatted(name));
    }
    return name;
  }

  static List<String> distinct(List<String> names) {
    if (names.isEmpty() || new HashSet<>(names).size() != names.size()) {
      throw new IllegalArgumentException("members need distinct names, but are " + names);
    }
    return List.copyOf(names);
  }

  static IllegalArgumentException noLink(Communicator self, String peer) {
    return new IllegalArgumentException(
        "%s has no link to '%s'; the members are %s".formatted(self.name(), peer, self.members()));
  }
}
