package io.crypten4j.data.internal.cuts;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.core.spi.Announced;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.prepare.Feature;
import io.crypten4j.data.internal.prepare.RoundedShares;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Each owner of columns cuts its own in the clear. It discloses its total number of cuts. */
public record OwnersCuts(List<Block> blocks) implements CutSource {
  private static final int PLAIN_BITS = 40;

  /** For rows that are not secret. */
  public static final CutSource PLAIN =
      (x, training, buckets) -> {
        QuantileCuts cuts = new QuantileCuts(x.plain(), training, buckets, PLAIN_BITS);
        return List.of(
            new CutGroup(
                Tensor.of(cuts.inputs()),
                Tensor.of(cuts.thresholds()),
                rows -> Tensor.of(cuts.below(rows)),
                false));
      };

  /**
   * One owner's inputs, which follow the last block's.
   *
   * @param values at the owner, by its own rows
   * @param lineUp whether those are the data set's rows. Otherwise no party knows which they are
   */
  public record Block(Party owner, int width, Supplier<PlainTensor> values, boolean lineUp) {}

  @Override
  public List<CutGroup> find(Tensor x, int[] training, int buckets) {
    List<CutGroup> groups = new ArrayList<>();
    int first = 0;
    for (Block block : blocks) {
      groups.add(group(block, x, first, training, buckets));
      first += block.width();
    }
    return groups;
  }

  private static CutGroup group(Block block, Tensor x, int first, int[] training, int buckets) {
    Party owner = block.owner();
    Settings settings = owner.session().settings();
    PartyLocal<QuantileCuts> cuts =
        PartyLocal.makeAt(
            owner,
            () -> {
              PlainTensor values = block.values().get();
              int[] rows =
                  block.lineUp() ? training : IntStream.range(0, values.shape().size(0)).toArray();
              return new QuantileCuts(values, rows, buckets, settings.fractionalBits());
            });
    int size =
        Announced.count(
            owner,
            Purpose.of(
                "an owner's number of cuts for the trees",
                () -> AllToAll.revealTextFrom(owner, () -> "" + cuts.of(owner).size())));
    if (size < 1 || size > (long) block.width() * buckets) {
      throw new DataException(owner.name() + " names an impossible number of cuts");
    }
    Tensor both =
        RoundedShares.bounded(
            owner,
            Shape.of(2, size),
            cuts.supply(
                owner,
                own ->
                    Tensor.stack(0, Tensor.of(own.inputs()), Tensor.of(own.thresholds())).plain()),
            -Feature.MAX_DEVIATIONS,
            Math.max(block.width(), Feature.MAX_DEVIATIONS));
    Tensor inputs = both.select(0, 0);
    Tensor thresholds = both.select(0, 1);
    // A cheater could give booleans that belong to no threshold.
    if (block.lineUp() && !settings.protocol().catchesCheaters()) {
      return new CutGroup(
          inputs.add(first),
          thresholds,
          rows ->
              Tensor.secret(
                  owner, Shape.of(rows.length, size), DType.BOOL, () -> cuts.of(owner).below(rows)),
          false);
    }
    Tensor own = x.narrow(1, first, block.width());
    Tensor tested = inputs.to(DType.INT).oneHot(block.width()).t();
    return new CutGroup(
        inputs.add(first),
        thresholds,
        rows -> own.indexSelect(0, Integers.vector(rows)).matmul(tested).lt(thresholds),
        true);
  }
}
