package io.crypten4j.data.internal.train;

import io.crypten4j.comm.spi.Sha256;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.data.internal.files.Hashes;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.prepare.ColumnChoices;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.read.IdColumns;
import io.crypten4j.data.internal.read.IdKeys;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Lets a resumed run tell whether the tables are those of the saved one.
 *
 * <p>A plain hash would let whoever has a party's shares test guesses of its table. So the digest
 * is keyed, and each owner's key is put together from a seed at every party: no party's files hold
 * it.
 */
final class TableDigests {
  private static final String TABLE = "table of ";
  private static final String SEED = "key seed of ";
  private static final Shape KEY = Shape.of(4);

  private final Session mpc;

  /** The id's columns and the table's plain hash, which is as private as the table. */
  private final PartyLocal<String> contents;

  TableDigests(Session mpc, PartyLocal<CsvTable> tables, IdColumns id, ColumnChoices choices) {
    this.mpc = mpc;
    String columns = String.join(IdKeys.SEPARATOR, id.columnKeys());
    contents =
        PartyLocal.make(
            mpc,
            party ->
                columns + " " + plainHash(tables.of(party)) + chosen(tables.of(party), choices));
  }

  /** Which of a table's columns are ignored or categorical. Nothing, if none is. */
  private static String chosen(CsvTable table, ColumnChoices choices) {
    return table.columns().stream()
        .filter(column -> choices.ignores(column) || choices.isCategorical(column))
        .map(column -> (choices.ignores(column) ? " ignored " : " categorical ") + column)
        .collect(Collectors.joining());
  }

  /** What this party saves, under fresh keys. Every party calls it. */
  Map<String, String> newNotes() {
    Map<String, String> notes = new LinkedHashMap<>();
    contents.byName().keySet().forEach(name -> notes.put(SEED + name, Hashes.newKey()));
    digests(notes).forEach((name, digest) -> notes.put(TABLE + name, digest));
    return notes;
  }

  /**
   * A party that runs here and has another table than at that save. Every party calls it, with its
   * notes of one save.
   */
  Optional<String> changed(Map<String, String> notes) {
    // Release 0.1.0 saved the plain hash.
    boolean keyed = notes.keySet().stream().anyMatch(name -> name.startsWith(SEED));
    return (keyed ? digests(notes) : contents.byName())
        .entrySet().stream()
            .filter(now -> !now.getValue().equals(notes.get(TABLE + now.getKey())))
            .map(Map.Entry::getKey)
            .findFirst();
  }

  private Map<String, String> digests(Map<String, String> seeds) {
    Map<String, String> digests = new LinkedHashMap<>();
    for (Party owner : mpc.parties()) {
      Function<Party, long[]> part =
          holder ->
              words(Hashes.keyed(seeds.getOrDefault(SEED + holder.name(), "-"), owner.name()));
      Purpose.of(
              "the key of the recipient's digest of its own table, for resuming",
              () -> Integers.fromEach(mpc, KEY, part).sum(0).revealTo(owner))
          .map(key -> Hashes.keyed(Arrays.toString(key.toLongs()), contents.of(owner)))
          .ifPresent(digest -> digests.put(owner.name(), HexFormat.of().formatHex(digest)));
    }
    return digests;
  }

  private static long[] words(byte[] bytes) {
    long[] words = new long[KEY.numel()];
    ByteBuffer.wrap(bytes).asLongBuffer().get(words);
    return words;
  }

  /** A hash of the names and cells, so that line ends and encoding do not count. */
  static String plainHash(CsvTable table) {
    MessageDigest digest = Sha256.start();
    digest.update(Hashes.ofCells(table.columns()));
    table.columns().forEach(column -> digest.update(Hashes.ofCells(table.text(column))));
    return HexFormat.of().formatHex(digest.digest());
  }
}
