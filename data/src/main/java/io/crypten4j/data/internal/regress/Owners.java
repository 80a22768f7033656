package io.crypten4j.data.internal.regress;

import io.crypten4j.core.Party;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.core.spi.Announced;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.parties.PartyLocal;
import java.util.List;

/**
 * The owners of a regression, with what all know of them.
 *
 * @param widths each one's number of terms, by rank
 * @param anchor the owner whose rows the others are put beside: that of the times, or of the label
 */
record Owners(PartyLocal<OwnerBlock> blocks, List<Integer> widths, Party labelOwner, Party anchor) {
  static Owners of(PartyLocal<OwnerBlock> blocks, Party labelOwner, Party anchor) {
    List<Integer> widths =
        Announced.counts(
            anchor.session(),
            Purpose.of(
                "each owner's number of terms",
                () ->
                    AllToAll.revealText(
                        anchor.session(), party -> "" + blocks.of(party).names().size())));
    Owners owners = new Owners(blocks, widths, labelOwner, anchor);
    if (owners.terms() == 0) {
      throw new DataException("no owner has a column besides the ids, the label and the time");
    }
    OwnerBlock.requireFewTerms(owners.terms());
    return owners;
  }

  /** The number of terms besides the intercept. */
  int terms() {
    return widths.stream().mapToInt(Integer::intValue).sum();
  }

  int width(Party owner) {
    return widths.get(owner.rank());
  }

  /** The number of terms of the owners before this one. */
  int start(Party owner) {
    return widths.stream().limit(owner.rank()).mapToInt(Integer::intValue).sum();
  }

  List<Party> all() {
    return anchor.session().parties();
  }

  List<Party> withTerms() {
    return all().stream().filter(owner -> width(owner) > 0).toList();
  }

  /** The number of columns of an owner's {@link OwnerBlock#words}. */
  int words(Party owner) {
    return 1 + width(owner) + (owner.rank() == labelOwner.rank() ? 1 : 0);
  }
}
