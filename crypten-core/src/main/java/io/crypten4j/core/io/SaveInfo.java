package io.crypten4j.core.io;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one party's file says of its save.
 *
 * @param id 32 hexadecimal digits: the same in the files of one save, and in no others
 * @param party whose file it is; in a simulation, the first party's
 * @param parties all the parties of the save
 * @param simulated whether a simulation wrote it
 * @param metadata this party's own notes, ordered by key
 */
public record SaveInfo(
    String id,
    String party,
    List<String> parties,
    boolean simulated,
    Map<String, String> metadata) {
  /** Copies the collections. */
  public SaveInfo {
    parties = List.copyOf(parties);
    metadata = Collections.unmodifiableMap(new TreeMap<>(metadata));
  }

  /** Leaves out the metadata, which may be private. */
  @Override
  public String toString() {
    return "SaveInfo[" + id + ", " + party + " among " + parties + "]";
  }
}
