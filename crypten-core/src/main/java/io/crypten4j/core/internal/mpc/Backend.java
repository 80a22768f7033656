package io.crypten4j.core.internal.mpc;

import io.crypten4j.core.internal.engine.Peers;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.spi.words.layout.Bilinear;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A protocol at one party: all that can be done with its shares. Every function is written against
 * this. Calls only plan steps, so calls on independent values share their rounds. A protocol
 * implements the abstract methods, and overrides the others where it has a cheaper way.
 */
public abstract class Backend {
  /** In place of a rank: every party. */
  public static final int EVERYONE = -1;

  /** An announcement has arrived so many rounds into its window. */
  protected static final int ANNOUNCEMENT_ROUNDS = 2;

  private final Schedule schedule;

  protected Backend(Schedule schedule) {
    this.schedule = schedule;
  }

  public final Schedule schedule() {
    return schedule;
  }

  /** The rank of the party that this process is. In a simulation, the first. */
  public final int rank() {
    return schedule.peers().rank();
  }

  /** The time that this party has spent receiving from the others. */
  public final long waitNanos() {
    return schedule.peers().waitNanos();
  }

  /** Whether this process acts as the party of that rank. A simulation acts as all. */
  public final boolean plays(int rank) {
    Peers peers = schedule.peers();
    return rank == EVERYONE || rank == peers.rank() || peers.parties() == 1;
  }

  /** Shares the owner's words, which the others do not have. It takes over the array. */
  public abstract Share input(int owner, int length, long @Nullable [] words);

  /** Public words, which every party must give alike. They are planned only if they are used. */
  public abstract Share constant(int length, Supplier<long[]> words);

  /** The same for packed bits. */
  public abstract BitShare constantBits(long length, Supplier<long[]> words);

  /** Uniform words that no member knows. */
  public abstract Share random(int length);

  /** Uniform bits that no member knows. */
  public abstract BitShare randomBits(int length);

  public abstract Share apply(LinearMap map, List<Operand> operands);

  public abstract BitShare apply(BitMap map, List<BitShare> operands);

  /** The elementwise product of two views of one shape. */
  public abstract Share multiply(Operand a, Operand b);

  public abstract Share product(Bilinear product, Operand a, Operand b);

  /** {@code x / 2^bits}, rounded down or up at random without bias. It needs {@code |x| < 2^62}. */
  public abstract Share truncate(Share x, int bits);

  /**
   * For each public threshold, where {@code x} is less than it.
   *
   * @param width up to 64: {@code x - threshold} must fit a signed integer of this width. At 32 and
   *     at 64 it may wrap around instead
   */
  public abstract List<BitShare> lessThan(Share x, int width, long... thresholds);

  /** The AND of up to 10 vectors. */
  public abstract BitShare and(List<BitShare> factors);

  /** Each bit as the number 0 or 1. The conversion is planned only if arithmetic needs it. */
  public abstract Share toRing(BitShare bits);

  /** Two vectors of secret words, as bits, whose sum is {@code x}. */
  public abstract List<BitShare> binaryAddends(Share x);

  /** The series at {@code x * multiplier}, with {@link Series#SCALE} fractional bits. */
  public abstract Share series(Share x, long multiplier, Series series);

  /** The exponential where {@code x} is in the range, and nonsense elsewhere. */
  public abstract Share exponential(Share x, ExpRange range);

  /** The secret, which only the recipient may read, and only once the schedule has finished. */
  public abstract Supplier<long[]> reveal(Share x, int recipient);

  /** The same for whole words of bits. */
  public abstract Supplier<long[]> reveal(BitShare words, int recipient);

  /** What this party must store of some vectors, for another session of the same parties. */
  public abstract Saved save(List<Operand> vectors);

  /**
   * Takes the vectors of one save back, in the order in which they were saved. It takes over the
   * arrays.
   */
  public abstract Function<long[], Share> load(@Nullable Seal seal);

  /** Refuses a save that this protocol cannot load, with a message that follows the file's name. */
  public Optional<String> refusal(@Nullable Seal seal) {
    return Optional.empty();
  }

  /** The sum of words that someone outside gave each party. It takes over the array. */
  public Share adopt(long[] words) {
    throw new UnsupportedOperationException("this protocol takes no shares from outside");
  }

  /** Fresh additive shares of some vectors, for someone outside who will collect them all. */
  public List<Supplier<WordSource>> export(List<Operand> vectors) {
    throw new UnsupportedOperationException("this protocol gives out no shares");
  }

  /** Plans the proof that nobody has lied so far. A protocol that trusts the parties has none. */
  public void check() {}

  /** Plans a wait until all parties have shown the same program so far, and returns its round. */
  public final long confirm() {
    long round = schedule.after() + 1;
    schedule.addForEveryParty(round, 0, schedule.peers()::confirm);
    return round;
  }

  /** Sends the owner's message to all. The result can be read once the schedule has finished. */
  public Supplier<byte[]> announce(int owner, byte @Nullable [] message, int maxBytes) {
    Peers peers = schedule.peers();
    AtomicReference<byte @Nullable []> heard = new AtomicReference<>(message);
    long round = confirm();
    Runnable send = () -> Optional.ofNullable(message).ifPresent(peers::sendToAll);
    // A party that deals sends in the step in which the others read.
    schedule.addForEveryParty(round, 0, peers.holdsShares() ? send : () -> {});
    schedule.addForEveryParty(
        round + 1,
        0,
        () -> {
          if (message == null) {
            heard.set(peers.receive(peers.peerIndex(owner), maxBytes));
          } else if (!peers.holdsShares()) {
            send.run();
          }
        });
    return () -> Objects.requireNonNull(heard.get());
  }

  /** The values, which only a simulation has. They must not be written to. */
  public long[] peek(Share x) {
    throw new IllegalStateException("only a simulation knows the values of a secret");
  }

  /** The same for packed bits. */
  public long[] peek(BitShare bits) {
    throw new IllegalStateException("only a simulation knows the values of a secret");
  }

  public final Share apply(LinearMap map, Share... operands) {
    return apply(map, Arrays.stream(operands).map(Operand::whole).toList());
  }

  public final BitShare apply(BitMap map, BitShare... operands) {
    return apply(map, List.of(operands));
  }

  public final BitShare xor(BitShare a, BitShare b) {
    return apply(new BitMap.Xor(), a, b);
  }

  public BitShare not(BitShare bits) {
    long[] ones = new long[bits.wordCount()];
    Arrays.fill(ones, -1);
    return xor(bits, constantBits(bits.bitCount(), () -> ones));
  }

  /** The lowest bit of each element. */
  public BitShare lowBits(Operand x) {
    List<BitShare> addends = binaryAddends(apply(new LinearMap.Copy(), List.of(x)));
    return apply(new BitMap.Plane(0), xor(addends.get(0), addends.get(1)));
  }

  /**
   * Joins views, which may be of parts of their vectors. The result may keep their openings, for
   * which a dealer is told the views: so they must follow from shapes, and from no index.
   */
  public Share join(LinearMap.Concat concat, List<Operand> pieces) {
    return apply(concat, pieces);
  }

  /**
   * Says that x will be joined to others and multiplied, so that a protocol may open it under its
   * mask now.
   */
  public void maskAhead(Share x) {}

  /** {@code a - b}, where each takes part in several differences and may be worth opening once. */
  public Share differenceOfReused(Share a, Share b) {
    return apply(new LinearMap.Combination(1, -1), a, b);
  }

  /**
   * {@code x} times public reals, rounded as by {@link #truncate}. It needs {@code |x| < 2^62} and
   * a result below {@code 2^factors.resultBits()}.
   */
  public Share scale(Share x, Factors factors) {
    return DerivedOperations.scale(this, x, factors);
  }

  /**
   * Where {@code x} is too large to truncate. It is never set for {@code |x| < 2^62}, always from
   * 1.5 to 2.5 times that, and for at least 3 in 8 of all words.
   */
  public BitShare outOfRange(Share x) {
    // The difference wraps around from 2^62 on, so one sign shows both ends.
    return lessThan(x, Long.SIZE, -(1L << 62)).get(0);
  }

  /**
   * Like {@link #lessThan}, but it may miss a value that is up to {@code 2^ignored} below a
   * threshold. Thresholds that are multiples of that stay in order. The width must leave room for
   * so much more.
   */
  public List<BitShare> roughlyLessThan(Share x, int ignored, int width, long... thresholds) {
    return lessThan(x, width, thresholds);
  }

  /**
   * Like {@link #series}, with a scale of at least that one's, of whose fractional bits only some
   * need be right.
   */
  public Share shortSeries(Share x, long multiplier, Series series, int scale, int accurateBits) {
    return apply(
        new LinearMap.Affine(1L << (scale - Series.SCALE), 0), series(x, multiplier, series));
  }

  /**
   * The products of two pairs of operands, for a caller who will truncate the second by so many
   * bits and add it to the first. Up to {@code 2^48} of the second may have moved to the first
   * already.
   */
  public List<Share> limbProducts(
      Bilinear product, List<Operand> high, List<Operand> low, int droppedBits) {
    return List.of(
        product(product, high.get(0), high.get(1)), product(product, low.get(0), low.get(1)));
  }

  /** One result for each table of pieces. {@code x} may be null if no table has slopes. */
  public List<Share> piecewise(List<BitShare> bits, @Nullable Share x, List<Pieces> tables) {
    return DerivedOperations.piecewise(this, bits, x, tables);
  }

  /** Secret words, from their bits. */
  public Share wordsToRing(BitShare words) {
    List<BitShare> planes =
        IntStream.range(0, Long.SIZE).mapToObj(bit -> apply(new BitMap.Plane(bit), words)).toList();
    long[] weights = LongStream.range(0, Long.SIZE).map(bit -> 1L << bit).toArray();
    return piecewise(planes, null, List.of(Pieces.offsets(weights))).get(0);
  }

  /** A uniform permutation of this many rows that no member knows. */
  public Shuffle shuffle(int rows) {
    return new SortedShuffle(this, rows);
  }
}
