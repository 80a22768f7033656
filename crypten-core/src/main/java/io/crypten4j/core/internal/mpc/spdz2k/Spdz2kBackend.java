package io.crypten4j.core.internal.mpc.spdz2k;

import io.crypten4j.core.internal.engine.Planned;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.internal.mpc.BitMap;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.ExpRange;
import io.crypten4j.core.internal.mpc.LinearMap;
import io.crypten4j.core.internal.mpc.Operand;
import io.crypten4j.core.internal.mpc.Pieces;
import io.crypten4j.core.internal.mpc.Saved;
import io.crypten4j.core.internal.mpc.Seal;
import io.crypten4j.core.internal.mpc.Series;
import io.crypten4j.core.internal.mpc.Share;
import io.crypten4j.core.spi.words.layout.Bilinear;
import io.crypten4j.core.spi.words.layout.Layout;
import io.crypten4j.core.spi.words.random.Prg;
import io.crypten4j.core.spi.words.ring.Counts;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One party's side of SPDZ2k. Only linear maps and the gadgets here touch its shares. */
final class Spdz2kBackend extends Backend {
  private final TaggedParty party;
  private final MacCheck check;
  private final Broadcast parties;
  private final Prg common;
  private final WideAlgebra algebra;
  private final TaggedInputOutput inputOutput;

  Spdz2kBackend(TaggedParty party, Broadcast parties, Prg common) {
    super(party.schedule());
    this.party = party;
    this.check = party.openings().check();
    this.parties = parties;
    this.common = common;
    this.algebra = new WideAlgebra(party.keys(), party.kernel());
    this.inputOutput = new TaggedInputOutput(party, check);
  }

  @Override
  public Share input(int owner, int length, long @Nullable [] words) {
    return inputOutput.input(owner, length, words);
  }

  @Override
  public Share constant(int length, Supplier<long[]> words) {
    Supplier<TaggedNumbers> work =
        () -> {
          long[] values = words.get();
          TaggedNumbers out = TaggedNumbers.zeros(length);
          for (int i = 0; i < length; i++) {
            out.addPublic(i, values[i], party.keys());
          }
          return out;
        };
    return deferred(length, () -> party.numbers(length, null, work), null);
  }

  private Share deferred(int length, Supplier<Share> plan, @Nullable BitShare bits) {
    return new AuthenticatedShare(
        party.freshId(), length, () -> AuthenticatedShare.slot(plan.get()), bits);
  }

  @Override
  public BitShare constantBits(long length, Supplier<long[]> words) {
    return party.bits(length, null, () -> TaggedBits.ofPublic(words.get(), party.keys()));
  }

  @Override
  public Share random(int length) {
    return inputOutput.random(length, common);
  }

  @Override
  public BitShare randomBits(int length) {
    return inputOutput.randomBits(length, common);
  }

  @Override
  public Share apply(LinearMap map, List<Operand> operands) {
    List<Slot<TaggedNumbers>> slots =
        operands.stream().map(x -> AuthenticatedShare.slot(x.base())).toList();
    List<Layout> views = operands.stream().map(Operand::layout).toList();
    return party.numbers(
        map.length(views.get(0).numel()),
        null,
        () -> algebra.apply(map, slots.stream().map(Slot::get).toList(), views),
        slots.toArray(Planned[]::new));
  }

  @Override
  public BitShare apply(BitMap map, List<BitShare> operands) {
    List<Slot<TaggedBits>> slots = operands.stream().map(AuthenticatedBits::slot).toList();
    Supplier<TaggedBits> work =
        () -> {
          long[][] planes = new long[TaggedBits.PLANES][];
          Arrays.setAll(
              planes,
              plane -> map.apply(slots.stream().map(slot -> slot.get().planes()[plane]).toList()));
          return new TaggedBits(planes);
        };
    return party.bits(
        map.length(operands.isEmpty() ? 0 : operands.get(0).bitCount()),
        null,
        work,
        slots.toArray(Planned[]::new));
  }

  @Override
  public Share multiply(Operand a, Operand b) {
    return TaggedProducts.elementwise(party, a, b);
  }

  @Override
  public Share product(Bilinear product, Operand a, Operand b) {
    return TaggedProducts.bilinear(party, product, a, b);
  }

  @Override
  public Share join(LinearMap.Concat concat, List<Operand> pieces) {
    AuthenticatedShare joined = (AuthenticatedShare) super.join(concat, pieces);
    OpenedOperand.ofPieces(party, concat, pieces).ifPresent(joined::remember);
    return joined;
  }

  @Override
  public void maskAhead(Share x) {
    OpenedOperand.of(party, x);
  }

  @Override
  public Share truncate(Share x, int bits) {
    return TaggedTruncation.truncate(party, x, bits);
  }

  @Override
  public BitShare outOfRange(Share x) {
    return TaggedTruncation.outOfRange(party, x);
  }

  @Override
  public List<BitShare> lessThan(Share x, int width, long... thresholds) {
    return TaggedComparison.lessThan(party, x, 16 * Counts.ceilDiv(width, 16), thresholds);
  }

  @Override
  public BitShare and(List<BitShare> factors) {
    return TaggedConjunction.and(party, factors);
  }

  @Override
  public Share toRing(BitShare bits) {
    return deferred(
        bits.length(),
        () -> piecewise(List.of(bits), null, List.of(Pieces.offsets(1))).get(0),
        bits);
  }

  @Override
  public List<Share> piecewise(List<BitShare> bits, @Nullable Share x, List<Pieces> tables) {
    return TaggedSelection.piecewise(party, bits, x, tables);
  }

  @Override
  public BitShare lowBits(Operand x) {
    BitShare stored = TaggedConversion.lowBits(party, x.base());
    return x.layout().isWhole(stored.length())
        ? stored
        : apply(new BitMap.View(x.layout()), stored);
  }

  @Override
  public List<BitShare> binaryAddends(Share x) {
    return TaggedConversion.binaryAddends(party, x);
  }

  @Override
  public Share series(Share x, long multiplier, Series series) {
    return TaggedFunctions.series(party, x, multiplier, series);
  }

  @Override
  public Share exponential(Share x, ExpRange range) {
    return TaggedFunctions.exponential(party, x, range);
  }

  @Override
  public Supplier<long[]> reveal(Share x, int recipient) {
    return inputOutput.reveal(x, recipient);
  }

  @Override
  public Supplier<long[]> reveal(BitShare words, int recipient) {
    return inputOutput.reveal(words, recipient);
  }

  @Override
  public Saved save(List<Operand> vectors) {
    Saved saved =
        new SealedSaves(party, check)
            .save(vectors.stream().map(x -> apply(new LinearMap.Copy(), List.of(x))).toList());
    confirm();
    return saved;
  }

  @Override
  public Optional<String> refusal(@Nullable Seal seal) {
    return seal != null
        ? Optional.empty()
        : Optional.of(
            "was not saved under spdz2k, which cannot tell whether a party has altered it");
  }

  @Override
  public Function<long[], Share> load(@Nullable Seal seal) {
    return new SealedSaves(party, check).load(Objects.requireNonNull(seal));
  }

  @Override
  public void check() {
    check.settle();
  }

  /** Among three or more, all compare what they heard before a program may act on it. */
  @Override
  public Supplier<byte[]> announce(int owner, byte @Nullable [] message, int maxBytes) {
    Supplier<byte[]> heard = super.announce(owner, message, maxBytes);
    if (schedule().parties() > 2) {
      Supplier<byte[]> echo =
          () -> {
            check.view().add(heard.get());
            byte[] hash = check.view().hash();
            parties.send(hash);
            return hash;
          };
      Slot<byte[]> sent = party.step(0, null, echo, () -> schedule().after() + ANNOUNCEMENT_ROUNDS);
      schedule().add(sent.round() + 1, 0, null, () -> parties.requireSameViews(sent.get()));
    }
    return heard;
  }
}
