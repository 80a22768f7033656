package io.crypten4j.data.internal.pool;

import static io.crypten4j.data.internal.parties.Integers.constant;
import static io.crypten4j.data.internal.parties.Integers.count;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.prepare.Feature;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * Finds the commonest categories of a text column among those that any owner proposes. It opens
 * only how many different ones are proposed.
 */
final class CategoryFit {
  /** The most that an owner proposes, and that are kept. */
  public static final int MAX_CATEGORIES = Feature.MAX_CATEGORIES;

  /** Most columns have few, and the work grows with the square of the places. */
  private static final int[] PLACES = {8, 32, MAX_CATEGORIES};

  private static final int NAME_WORDS = 60;
  private static final int CHARS_A_WORD = 3;
  private static final int CHAR_BITS = 17;

  /**
   * What was found.
   *
   * @param counts how many training rows hold each category
   */
  public record Found(SecretCategories categories, Tensor counts) {}

  private final Session mpc;
  private final Function<Party, List<String>> proposals;
  private int places;
  private Tensor tags;
  private Tensor isFirst;
  private int size;

  private CategoryFit(Session mpc, Function<Party, List<String>> proposals) {
    this.mpc = mpc;
    this.proposals = proposals;
    places = PLACES[0];
    tags = TextHashes.fromEach(mpc, places, proposals);
    isFirst = TextHashes.isFirst(tags);
  }

  /**
   * Reveals the number of different proposals in each column, or 1 for none.
   *
   * @param columns each gives a party's distinct proposals, at that party
   */
  public static List<CategoryFit> revealSizes(
      Session mpc, List<Function<Party, List<String>>> columns) {
    List<CategoryFit> all = columns.stream().map(own -> new CategoryFit(mpc, own)).toList();
    List<CategoryFit> open = all;
    for (int level = 1; !open.isEmpty(); level++) {
      boolean last = level == PLACES.length;
      Tensor sizes =
          Tensor.stack(0, open.stream().map(fit -> count(fit.isFirst, 0)).toList())
              .maximum(constant(1));
      // Fewer than the places means that no list was cut. More would tell of the cut lists.
      long[] found =
          Purpose.of(
                  "the number of categories in each column of text",
                  (last ? sizes : sizes.minimum(constant(PLACES[level - 1])))::reveal)
              .toLongs();
      List<CategoryFit> full = new ArrayList<>();
      for (int i = 0; i < found.length; i++) {
        CategoryFit fit = open.get(i);
        fit.size = (int) found[i];
        if (!last && fit.size == fit.places) {
          fit.widen(PLACES[level]);
          full.add(fit);
        }
      }
      open = full;
    }
    return all;
  }

  private void widen(int more) {
    places = more;
    tags = TextHashes.fromEach(mpc, places, proposals);
    isFirst = TextHashes.isFirst(tags);
  }

  /** How many will be kept. A column with one teaches nothing, and keeps none. */
  public int kept() {
    return size > 1 ? Math.min(size, MAX_CATEGORIES) : 0;
  }

  /**
   * The commonest come first.
   *
   * @param rows each party's number of training rows, which is public
   * @param cells gives a party's categories in those rows, at that party
   * @param tiesByName whether equally common ones are sorted by name, and not as they were proposed
   */
  public Optional<Found> commonest(
      ToIntFunction<Party> rows, Function<Party, List<String>> cells, boolean tiesByName) {
    if (kept() == 0) {
      return Optional.empty();
    }
    Tensor position = isFirst.to(DType.INT).cumsum(0).sub(1);
    Tensor compact = position.oneHot(size).logicalAnd(isFirst.unsqueeze(1)).to(DType.INT);
    SecretCategories proposed = new SecretCategories(tags.flatten().matmul(compact));
    Tensor counts = constant(0);
    for (Party owner : mpc.parties()) {
      counts = counts.add(proposed.count(owner, rows.applyAsInt(owner), () -> cells.apply(owner)));
    }
    Tensor tie = tiesByName ? rankByName(compact) : Integers.vector(size, i -> i);
    Tensor key = counts.mul(size).sub(tie);
    Tensor rank = count(key.unsqueeze(0).gt(key.unsqueeze(1)), 1);
    Tensor order = rank.oneHot(kept()).to(DType.INT);
    return Optional.of(
        new Found(new SecretCategories(proposed.tags().matmul(order)), counts.matmul(order)));
  }

  private Tensor rankByName(Tensor compact) {
    Tensor spelled =
        Integers.fromEach(
            mpc, Shape.of(places, NAME_WORDS), party -> spell(proposals.apply(party)));
    Tensor names = compact.t().matmul(spelled.reshape(-1, NAME_WORDS));
    Tensor gaps = names.unsqueeze(1).sub(names.unsqueeze(0));
    // A word that differs outweighs all after it, and the place settles what the words do not.
    Tensor words = gaps.sign().mul(Integers.vector(NAME_WORDS, i -> 1L << (NAME_WORDS - i))).sum(2);
    Tensor place = Integers.vector(size, i -> i);
    return count(Integers.isPositive(words.add(place.unsqueeze(1).sub(place).sign())), 1);
  }

  /** The names' beginnings, as words that sort as the names do. */
  private long[] spell(List<String> names) {
    long[] words = new long[places * NAME_WORDS];
    for (int place = 0; place < Math.min(places, names.size()); place++) {
      String name = names.get(place);
      for (int i = 0; i < Math.min(name.length(), NAME_WORDS * CHARS_A_WORD); i++) {
        int shift = CHAR_BITS * (CHARS_A_WORD - 1 - i % CHARS_A_WORD);
        words[place * NAME_WORDS + i / CHARS_A_WORD] |= (name.charAt(i) + 1L) << shift;
      }
    }
    return words;
  }
}
