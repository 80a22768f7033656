package io.crypten4j.data.internal.regress;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.spi.WideReals;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.Shape;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.regress.fit.Design;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * All owners' cells side by side, in secret. A row counts if every owner has it complete, and is
 * zero otherwise.
 *
 * @param words for each row: 1 if it counts, its terms, and its label
 */
record JointRows(Tensor words) {
  /** The function gives an owner's {@link OwnerBlock#words}, with zeros for a row that it lacks. */
  static JointRows of(Owners owners, Function<Party, Tensor> shared) {
    List<Tensor> blocks = owners.all().stream().map(shared).toList();
    Tensor holders =
        Tensor.cat(1, blocks.stream().map(b -> b.narrow(1, 0, 1)).toList()).sum(1, true);
    Tensor used = holders.ge(Integers.constant(blocks.size()));
    List<Tensor> cells = new ArrayList<>();
    for (Party owner : owners.withTerms()) {
      cells.add(blocks.get(owner.rank()).narrow(1, 1, owners.width(owner)));
    }
    Party labelOwner = owners.labelOwner();
    cells.add(blocks.get(labelOwner.rank()).narrow(1, 1 + owners.width(labelOwner), 1));
    return new JointRows(Tensor.cat(1, used.to(DType.INT), Tensor.cat(1, cells).keep(used)));
  }

  int rows() {
    return words.size(0);
  }

  /** For each row, the integer 1 if it counts. */
  Tensor used() {
    return words.narrow(1, 0, 1);
  }

  /** The intercept's value in each row that counts, which makes it as long as another term. */
  double intercept() {
    return Math.scalb(1 / Math.sqrt(rows()), Design.LENGTH_BITS);
  }

  /** The intercept, and then the owners' terms. */
  WideReals terms() {
    return WideReals.of(
        Tensor.cat(
            1, used().mul(WideReals.word(intercept())), words.slice(1, 1, words.size(1) - 1)));
  }

  /** Whether any owner has a category without a row that counts. */
  Tensor lacksCategory(Owners owners) {
    Tensor sums = words.sum(0);
    Tensor count = sums.narrow(0, 0, 1).mul(WideReals.word(1));
    List<Tensor> empty = new ArrayList<>();
    for (Party owner : owners.withTerms()) {
      int width = owners.width(owner);
      Tensor counters =
          Integers.from(
              owner,
              Shape.of(2 * width, 1 + width),
              owners.blocks().supply(owner, OwnerBlock::counters));
      Tensor own = Tensor.cat(0, count, sums.narrow(0, 1 + owners.start(owner), width));
      empty.add(WideReals.of(counters).matmul(WideReals.of(own)).lt(0.5));
    }
    return Tensor.cat(0, empty).any();
  }

  WideReals labels() {
    return WideReals.of(words.narrow(1, words.size(1) - 1, 1));
  }
}
