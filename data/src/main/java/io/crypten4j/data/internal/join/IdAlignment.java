package io.crypten4j.data.internal.join;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.files.Hashes;
import io.crypten4j.data.internal.read.IdColumns;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Checks that the owners' rows line up without a join. A refusal is the same at all parties. */
public final class IdAlignment {
  private static final int HASH_WORDS = 4;

  private IdAlignment() {}

  /** Reveals one bit: whether all lists of ids are equal. */
  public static void requireSameIds(Session mpc, Function<Party, List<String>> ids) {
    if (!Purpose.of("whether all lists of ids are equal", () -> areEqual(mpc, ids))) {
      throw new DataException(
          "the rows do not line up: every owner's file must hold the same ids in the same order;"
              + " no id was disclosed, so agree on the rows and sort the files alike,"
              + " or let every party give --reveal-matches");
    }
  }

  /**
   * Refuses the same names in another order, which would join (1, 2) with (2, 1). Reveals whether
   * the parties call the columns of a key of several alike.
   */
  public static void requireSameOrder(Session mpc, IdColumns id) {
    List<String> names = id.columnKeys();
    if (names.size() > 1
        && Purpose.of(
            "whether the parties name the columns of the id alike",
            () ->
                areEqual(mpc, party -> names.stream().sorted().toList())
                    && !areEqual(mpc, party -> names))) {
      throw new DataException(
          "the parties give the columns of --id in different orders; every party must give the same");
    }
  }

  /** Ids are easy to guess, so even their hashes are compared in secret. */
  private static boolean areEqual(Session mpc, Function<Party, List<String>> lists) {
    List<Tensor> hashes =
        mpc.parties().stream()
            .map(
                party ->
                    Tensor.secret(
                        party, Shape.of(HASH_WORDS), DType.INT, () -> hash(lists.apply(party))))
            .toList();
    Tensor equalWords =
        Tensor.cat(0, hashes.stream().skip(1).map(hash -> hash.eq(hashes.get(0))).toList()).sum();
    return equalWords.eq(HASH_WORDS * (hashes.size() - 1)).reveal().item() != 0;
  }

  private static PlainTensor hash(List<String> ids) {
    ByteBuffer bytes = ByteBuffer.wrap(Hashes.ofCells(ids));
    return PlainTensor.ofLongs(
        IntStream.range(0, HASH_WORDS).mapToLong(i -> bytes.getInt()).toArray());
  }
}
