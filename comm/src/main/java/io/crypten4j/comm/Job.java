package io.crypten4j.comm;

import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What the members of one run must agree on before any data flows. The dealer sees all of it.
 *
 * @param id tells this run from others in the same cluster
 * @param members who takes part, the dealer included if there is one, in the same order everywhere
 * @param terms settings that must be equal everywhere, such as the protocol and the precision
 */
public record Job(String id, List<String> members, SortedMap<String, String> terms) {
  private static final int MAX_ID_LENGTH = 200;

  /** Checks the id and members, and copies the collections. */
  public Job {
    if (id.isBlank()
        || id.length() > MAX_ID_LENGTH
        || id.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException(
          "a job id must be 1 to " + MAX_ID_LENGTH + " printable characters");
    }
    members = Names.distinct(members);
    SortedMap<String, String> copy = new TreeMap<>();
    copy.putAll(terms);
    terms = Collections.unmodifiableSortedMap(copy);
  }
}
