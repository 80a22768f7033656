package io.crypten4j.data.internal.pool;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Shape;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.prepare.SecretRows;
import java.util.List;
import java.util.function.Supplier;

/**
 * The categories of a text column, of which only the number is public.
 *
 * @param tags a {@linkplain TextHashes tag} for each
 */
record SecretCategories(Tensor tags) {
  /** The number of categories. */
  public int size() {
    return tags.size(0);
  }

  /** How many of an owner's cells hold each category. It opens nothing. */
  Tensor count(Party owner, int rows, Supplier<List<String>> cells) {
    return SecretRows.chunks(
            rows, size(), (first, end) -> Integers.count(hot(owner, first, end, cells), 0))
        .stream()
        .reduce(Integers.constant(0), Tensor::add);
  }

  /** For each of an owner's cells, a boolean for each category. It opens nothing. */
  public SecretRows encode(Party owner, int rows, Supplier<List<String>> cells) {
    return SecretRows.inChunks(
        rows,
        size(),
        (first, end) -> {
          Tensor hot = hot(owner, first, end, cells);
          return new SecretRows(hot, () -> hot.any(1).logicalNot());
        });
  }

  private Tensor hot(Party owner, int first, int end, Supplier<List<String>> cells) {
    Supplier<long[]> own =
        () -> TextHashes.of(cells.get().subList(first, cells.get().size()), end - first);
    return Integers.from(owner, Shape.of(end - first, 1), own).eq(tags);
  }
}
