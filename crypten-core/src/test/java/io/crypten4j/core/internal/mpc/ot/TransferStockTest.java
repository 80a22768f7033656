package io.crypten4j.core.internal.mpc.ot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.InMemoryNetwork;
import io.crypten4j.core.Settings;
import io.crypten4j.core.internal.engine.DealerLine;
import io.crypten4j.core.internal.engine.Peers;
import io.crypten4j.core.internal.engine.Role;
import io.crypten4j.core.internal.engine.RoundLoad;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.mpc.Members;
import io.crypten4j.core.internal.mpc.PartyKeys;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Both parties' pads, side by side: from IKNP, from Ferret, and from Ferret's second base. */
class TransferStockTest {
  private static final List<String> NAMES = List.of("chooser", "sender");
  private static final int BASE = Ferret.BASE_BLOCKS * TransferBlock.SIZE;
  private static final int ITERATION = Ferret.TREES * TransferBlock.SIZE;

  /** For each transfer, the sender's two pads, or the choice and the chosen pad. */
  private record View(long[] first, long[] second, long bytes) {}

  /** Takes runs of these lengths, and reads the later ones first, as the schedule may. */
  private static List<View> run(Consumer<ObliviousTransfer> afterEach, int... counts) {
    List<CompletableFuture<View>> views =
        InMemoryNetwork.connect(NAMES).stream()
            .map(
                member ->
                    CompletableFuture.supplyAsync(
                        () -> play(member, afterEach, counts), work -> new Thread(work).start()))
            .toList();
    // The first party to meet a fault stops the other, so both errors must show.
    List<Throwable> errors =
        views.stream()
            .map(view -> view.orTimeout(2, TimeUnit.MINUTES).handle((value, error) -> error).join())
            .filter(Objects::nonNull)
            .toList();
    if (!errors.isEmpty()) {
      IllegalStateException failure = new IllegalStateException("a party failed");
      errors.forEach(failure::addSuppressed);
      throw failure;
    }
    return views.stream().map(CompletableFuture::join).toList();
  }

  private static View play(
      Communicator member, Consumer<ObliviousTransfer> afterEach, int[] counts) {
    Members members = new Members(NAMES, member, Settings.defaults());
    Peers peers = members.peers(2);
    Schedule schedule = members.schedule(peers, DealerLine.none(peers), Role.HOLDER);
    ObliviousTransfer ot =
        new ObliviousTransfer(
            schedule,
            new RoundLoad(schedule),
            PartyKeys.agree(members.links()),
            members.links().get(0));
    long[] first = new long[IntStream.of(counts).sum()];
    long[] second = new long[first.length];
    for (int i = 0; i < counts.length; i++) {
      int count = counts[i];
      int from = IntStream.of(counts).limit(i).sum();
      RandomTransfers transfers = ot.take(0, count, 10 - i, 0);
      schedule.add(transfers.round(), 0, null, () -> read(transfers, count, first, second, from));
      afterEach.accept(ot);
    }
    schedule.record("transfers", 0);
    try {
      schedule.finish();
    } finally {
      schedule.runner().stop();
    }
    return new View(first, second, schedule.bytes());
  }

  private static void read(
      RandomTransfers transfers, int count, long[] first, long[] second, int from) {
    for (int done = 0; done < count; done += Pads.MAX_TRANSFERS) {
      int some = Math.min(Pads.MAX_TRANSFERS, count - done);
      Pads pads = transfers.next(some, 3);
      for (int j = 0; j < some; j++) {
        first[from + done + j] = transfers.isChoosing() ? pads.choice(j) : pads.zero(j, j % 3);
        second[from + done + j] =
            transfers.isChoosing() ? pads.chosen(j, j % 3) : pads.one(j, j % 3);
      }
    }
    assertThatThrownBy(() -> transfers.next(1, 1)).hasMessageContaining("more transfers");
  }

  /**
   * A transfer that is used twice gets other pads, since they are hashed anew, but the same choice.
   */
  private static long repeatedChoices(long[] choices) {
    long[] windows = new long[choices.length];
    for (int i = 0; i < choices.length; i++) {
      windows[i] = (i == 0 ? 0 : windows[i - 1] << 1) | choices[i];
    }
    return repeats(Arrays.copyOfRange(windows, Long.SIZE - 1, windows.length));
  }

  private static long repeats(long[] words) {
    Arrays.sort(words);
    return IntStream.range(1, words.length).filter(i -> words[i] == words[i - 1]).count();
  }

  @Test
  void theChooserGetsOnePadOfEachTransferAndNoneComesTwice() {
    List<View> views = run(ot -> {}, 1, 700, BASE - 2000, 5000, ITERATION - BASE - 4000, 3, 30_000);
    long[] choices = views.get(0).first();
    View sender = views.get(1);
    assertThat(
            IntStream.range(0, choices.length)
                .filter(
                    i ->
                        views.get(0).second()[i]
                            != (choices[i] == 0 ? sender.first() : sender.second())[i])
                .limit(9))
        .isEmpty();
    // By chance, either would repeat twice less than once in 10^12 runs.
    assertThat(repeatedChoices(choices)).isLessThan(2);
    assertThat(
            repeats(
                LongStream.concat(LongStream.of(sender.first()), LongStream.of(sender.second()))
                    .toArray()))
        .isLessThan(3);
    for (int from = 0; from + 4096 <= choices.length; from += 4096) {
      assertThat(Arrays.stream(choices, from, from + 4096).sum()).isCloseTo(2048, within(300L));
    }
    assertThat(sender.bytes())
        .isBetween(2L * 16 * BASE, 2L * 16 * BASE + choices.length * 3L / Byte.SIZE);
  }

  @Test
  void aTransferThatIsHandedOutTwiceShows() {
    Consumer<ObliviousTransfer> forgetful =
        ot -> {
          try {
            Field stocks = ObliviousTransfer.class.getDeclaredField("stocks");
            Field spent = TransferStock.class.getDeclaredField("spent");
            Field.setAccessible(new Field[] {stocks, spent}, true);
            spent.set(((List<?>) stocks.get(ot)).get(0), 0);
          } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot plant the fault", e);
          }
        };
    assertThat(repeatedChoices(run(forgetful, 200, 200).get(0).first())).isGreaterThan(100);
    assertThatThrownBy(() -> run(forgetful, 256, 256, 256))
        .hasStackTraceContaining("a transfer was read twice");
  }

  @Test
  void aSmallJobPaysForOneBlock() {
    assertThat(run(ot -> {}, 1, 100).get(0).bytes()).isEqualTo(8192);
  }

  /** From the table in emp-ot's docs/lpn-security.md, which rates them at 144 bits. */
  @Test
  void ferretHasThePublishedSizes() {
    assertThat(List.of(Ferret.TREES, Ferret.SECRET_BITS, HalfTree.DEPTH, Ferret.TAPS))
        .containsExactly(2400, 16, 9, 10);
  }

  /** A base of zeros with one key marked shows where that key is tapped, and where the noise is. */
  @Test
  void everyOutputHasTenTapsAndEveryTreeOneNoisyLeaf() {
    long[] salt = {1, 2};
    long[] base = new long[2 * BASE];
    long[] noise = new long[2 * HalfTree.LEAVES];
    new Ferret(7, base, salt).choosersKeys(5, new long[HalfTree.MESSAGE_WORDS], 0, noise);
    assertThat(IntStream.range(0, HalfTree.LEAVES).filter(i -> (noise[2 * i] & 1) != 0)).hasSize(1);
    // Each key of the base has one bit of its upper word set, so an output shows its taps'
    // parities.
    SplittableRandom random = new SplittableRandom(1);
    IntStream.range(0, 1 << Ferret.SECRET_BITS)
        .forEach(i -> base[2 * i + 1] = 1L << random.nextInt(Long.SIZE));
    long[] keys = new long[noise.length];
    new Ferret(7, base, salt).choosersKeys(5, new long[HalfTree.MESSAGE_WORDS], 0, keys);
    long[] taps =
        IntStream.range(0, HalfTree.LEAVES)
            .mapToLong(i -> keys[2 * i + 1] ^ noise[2 * i + 1])
            .toArray();
    assertThat(LongStream.of(taps).map(Long::bitCount).max()).hasValue(10);
    assertThat(LongStream.of(taps).map(Long::bitCount).average().orElseThrow())
        .isCloseTo(32 * (1 - Math.pow(31.0 / 32, 10)), within(0.3));
    assertThat(repeats(taps)).isZero();
  }
}
