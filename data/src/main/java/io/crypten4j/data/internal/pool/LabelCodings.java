package io.crypten4j.data.internal.pool;

import static io.crypten4j.data.internal.parties.Integers.constant;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.text.BooleanWords;
import io.crypten4j.data.internal.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Finds pooled owners who seem to have different names for the same classes. */
final class LabelCodings {
  private static final int MAX_NAMED = 8;

  /** Among more, a Y and a T are just letters. */
  private static final int FEW_CLASSES = 6;

  private LabelCodings() {}

  /**
   * Reveals one bit: whether the codings conflict. They do if no owner holds all classes, and
   *
   * <ul>
   *   <li>two owners with several words have none in common, with each other or with a third; or
   *   <li>two of a few classes look like a yes, or like a no; or
   *   <li>nobody has over two, two owners have different pairs, and the classes are numbers or one
   *       looks like a yes or no; or they are -1, 0 and 1; or
   *   <li>the numbers are consecutive, and two owners lack just the lowest and just the highest.
   * </ul>
   *
   * @param held gives the indices of a party's own classes, at that party
   */
  static void requireAlike(
      Session mpc, List<String> classes, boolean numeric, Function<Party, int[]> held) {
    int count = classes.size();
    if (count < 3) {
      return;
    }
    Tensor holds = Integers.fromEach(mpc, Shape.of(count), p -> marks(count, held.apply(p)));
    Tensor sizes = holds.sum(1);
    Tensor several = sizes.ge(constant(2));
    Tensor bothSeveral = several.unsqueeze(1).logicalAnd(several);
    Tensor common = holds.matmul(holds.t());
    List<Boolean> truths =
        classes.stream()
            .flatMap(name -> BooleanWords.ofWordOrMark(Text.category(name)).stream())
            .toList();
    Tensor atMostTwo = sizes.le(constant(2)).all();
    List<Tensor> signs = new ArrayList<>();
    if (numeric || !truths.isEmpty()) {
      signs.add(atMostTwo.logicalAnd(bothSeveral.logicalAnd(common.lt(constant(2))).any()));
    }
    if (classes.equals(List.of("-1", "0", "1"))) {
      signs.add(atMostTwo);
    }
    if (count <= FEW_CLASSES && Set.copyOf(truths).size() < truths.size()) {
      signs.add(Integers.isPositive(sizes).any());
    }
    if (numeric) {
      Tensor numbers = Tensor.of(classes.stream().mapToDouble(Double::parseDouble).toArray());
      if (numbers.max().item() - numbers.min().item() == count - 1) {
        signs.add(
            lacksJust(holds, numbers.argmin()).logicalAnd(lacksJust(holds, numbers.argmax())));
      }
    } else {
      signs.add(bothSeveral.logicalAnd(common.matmul(common).lt(constant(1))).any());
    }
    Tensor conflict = Tensor.stack(0, signs).any();
    if (Purpose.of(
            "whether the owners code the label differently",
            () -> conflict.logicalAnd(sizes.lt(constant(count)).all()).reveal())
        .toBooleans()[0]) {
      throw new DataException(
          "the owners seem to code the label differently: no owner has all of "
              + classes.stream().limit(MAX_NAMED).map(Text::quote).collect(Collectors.joining(", "))
              + (count > MAX_NAMED ? ", ..." : "")
              + ", and it cannot be told which of them mean the same; write the classes alike in"
              + " all files or, if they really are "
              + count
              + " classes, let every party give --exact-labels"
              + (numeric ? "; if they are amounts, --task regression" : ""));
    }
  }

  /**
   * Whether numbers that are still secret may conflict: if no owner has over two, or two owners
   * have all but one of them, in runs that are shifted by one. It opens nothing.
   *
   * @param distinct how many different ones the pool has
   */
  static Tensor mayDiffer(Session mpc, Tensor distinct, Function<Party, double[]> labels) {
    List<Tensor> owners = Integers.fromEach(mpc, Shape.of(3), p -> run(labels.apply(p))).unbind(1);
    Tensor sizes = owners.get(0);
    Tensor starts = owners.get(1);
    Tensor lacksOne = Integers.isPositive(owners.get(2)).logicalAnd(sizes.add(1).eq(distinct));
    Tensor shifted =
        starts
            .unsqueeze(1)
            .add(1)
            .eq(starts)
            .logicalAnd(lacksOne.unsqueeze(1).logicalAnd(lacksOne));
    return sizes.le(constant(2)).all().logicalOr(shifted.any());
  }

  /** The number of different values, the lowest, and 1 if they are consecutive. */
  private static long[] run(double[] labels) {
    double[] sorted = Arrays.stream(labels).distinct().sorted().toArray();
    boolean consecutive = sorted[sorted.length - 1] - sorted[0] == sorted.length - 1;
    return new long[] {sorted.length, (int) sorted[0], consecutive ? 1 : 0};
  }

  /** Whether some owner holds all classes but this one. */
  private static Tensor lacksJust(Tensor holds, Tensor index) {
    Tensor others = index.oneHot(holds.size(1)).logicalNot().to(DType.INT);
    return holds.eq(others).all(1).any();
  }

  private static long[] marks(int count, int[] indices) {
    long[] marks = new long[count];
    Arrays.stream(indices).forEach(index -> marks[index] = 1);
    return marks;
  }
}
