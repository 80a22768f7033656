package io.crypten4j.data.internal.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.data.DataException;
import io.crypten4j.data.HiddenMatches;
import io.crypten4j.data.PrivateJoin;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HiddenJoinTest {
  private static final List<String> NAMES = List.of("a", "b", "c", "d");

  /** Owner r holds the numbers below the limit that r + 2 does not divide, in its own order. */
  private static List<Integer> numbers(Party owner, int limit) {
    List<Integer> numbers =
        new ArrayList<>(
            IntStream.range(0, limit).filter(n -> n % (owner.rank() + 2) != 0).boxed().toList());
    Collections.shuffle(numbers, new Random(owner.rank()));
    return numbers;
  }

  private static double cell(Party owner, int number, int column) {
    return owner.rank() % 2 == 0 ? (number - 9) * 1000.25 + column : -number * 0x1p40 - column;
  }

  private static PlainTensor columns(Party owner, List<Integer> numbers, int width) {
    double[] cells =
        IntStream.range(0, numbers.size() * width)
            .mapToDouble(i -> cell(owner, numbers.get(i / width), i % width))
            .toArray();
    return Tensor.of(cells, Shape.of(numbers.size(), width))
        .to(owner.rank() % 2 == 0 ? DType.REAL : DType.INT)
        .plain();
  }

  private static void assertPlainJoin(
      Protocol protocol, int owners, int anchorRank, int limit, int width) {
    Session.local(
        NAMES.subList(0, owners),
        Settings.defaults().withProtocol(protocol),
        mpc -> {
          Party anchor = mpc.party(anchorRank);
          HiddenMatches join =
              PrivateJoin.hideMatches(
                  anchor,
                  me -> numbers(me, limit).stream().map(n -> "0".repeat(me.rank()) + n).toList(),
                  me -> columns(me, numbers(me, limit), width));
          List<Integer> rows = numbers(anchor, limit);
          long[] held =
              rows.stream()
                  .mapToLong(
                      n -> mpc.parties().stream().allMatch(p -> n % (p.rank() + 2) != 0) ? 1 : 0)
                  .toArray();
          assertThat(join.rows()).isEqualTo(rows.size());
          assertThat(join.matched().dtype()).isEqualTo(DType.BOOL);
          assertThat(join.matched().reveal().toLongs()).isEqualTo(held);
          for (Party owner : mpc.parties()) {
            if (owner.rank() != anchorRank) {
              Tensor expected =
                  Tensor.of(columns(owner, rows, width))
                      .keep(Tensor.ofLongs(held).gt(0).unsqueeze(1));
              PlainTensor found = join.columns(owner).reveal();
              assertThat(found.dtype()).isEqualTo(expected.dtype());
              assertThat(found.shape()).isEqualTo(expected.shape());
              assertThat(found.toDoubles()).isEqualTo(expected.plain().toDoubles());
            }
          }
        });
  }

  @ParameterizedTest
  @CsvSource({
    "DEALER, 2, 0, 40, 3",
    "DEALER, 4, 2, 40, 2",
    "DEALER, 2, 1, 40, 0",
    "DEALER, 2, 0, 1, 2",
    "SIMULATE, 3, 1, 40, 2",
    "THREE_PARTY, 3, 0, 40, 2",
    "THREE_PARTY, 3, 2, 40, 2"
  })
  void equalsAPlainJoin(Protocol protocol, int owners, int anchor, int limit, int width) {
    assertPlainJoin(protocol, owners, anchor, limit, width);
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({"TWO_PARTY, 2, 1, 40, 2", "DEALER, 2, 0, 7000, 320"})
  void equalsAPlainJoinByObliviousTransferAndInPieces(
      Protocol protocol, int owners, int anchor, int limit, int width) {
    assertPlainJoin(protocol, owners, anchor, limit, width);
  }

  @Test
  void missingIdsMatchNothingAndExactOnesOnlyTheirSpelling() {
    Session.local(
        NAMES.subList(0, 2),
        mpc -> {
          Function<Party, List<String>> ids =
              me -> List.of("", "NULL", "", me.rank() == 0 ? "07" : "7");
          Function<Party, PlainTensor> none = me -> Tensor.zeros(4, 0).plain();
          assertThat(PrivateJoin.hideMatches(mpc.party(0), ids, none).matched().reveal().toLongs())
              .containsExactly(0, 0, 0, 1);
          assertThat(
                  PrivateJoin.hideExactMatches(mpc.party(0), ids, none)
                      .matched()
                      .reveal()
                      .toLongs())
              .containsExactly(0, 1, 0, 0);
        });
  }

  @Test
  void refusesBadColumnsAndAProtocolForCheaters() {
    assertThatThrownBy(() -> joinOneId(Protocol.DEALER, Tensor.zeros(2, 1)))
        .hasMessageContaining("a row for each of its 1 id");
    assertThatThrownBy(() -> joinOneId(Protocol.DEALER, Tensor.of(Double.NaN).reshape(1, 1)))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("the input of b");
    assertThatThrownBy(() -> joinOneId(Protocol.SPDZ2K, Tensor.zeros(1, 1)))
        .hasMessageContaining("cannot protect a private join");
  }

  private static void joinOneId(Protocol protocol, Tensor columns) {
    Session.local(
        NAMES.subList(0, 2),
        Settings.defaults().withProtocol(protocol),
        mpc -> PrivateJoin.hideMatches(mpc.party(0), me -> List.of("x"), me -> columns.plain()));
  }

  /** Were the sender's values or its tags to show, the anchor would tell matches from noise. */
  @Test
  void whatTheAnchorDecryptsIsBalancedAndNeverRepeats() {
    List<String> keys = IntStream.range(0, 200).mapToObj(Integer::toString).toList();
    Session.local(
        NAMES.subList(0, 2),
        Settings.defaults().withProtocol(Protocol.SIMULATE),
        mpc -> {
          CuckooTable table = CuckooTable.forIds(keys.size(), 1);
          JoinAnchor anchor = new JoinAnchor(keys, table);
          List<String> half = keys.subList(0, 100);
          JoinSender sender =
              new JoinSender(
                  new OwnerRows(mpc.party(1), half, Tensor.zeros(100, 7).plain()), table);
          sender.derivePads(0, half.size());
          anchor.takeEvaluations(
              mpc.party(1), 0, sender.evaluate(mpc.party(0), anchor.blindedPoints(0, keys.size())));
          List<long[]> seen = new ArrayList<>();
          for (Piece piece : List.of(new Piece(0, 4), new Piece(4, 4))) {
            ObliviousKeyValueStore store = sender.store(piece);
            seen.add(store.words());
            seen.add(anchor.lookUp(mpc.party(1), piece, store));
          }
          for (long[] words : seen) {
            assertThat(Arrays.stream(words).map(Long::bitCount).average().orElseThrow())
                .isBetween(31.0, 33.0);
          }
          assertThat(seen.stream().flatMapToLong(Arrays::stream).toArray()).doesNotHaveDuplicates();
        });
  }

  @Test
  void everyIdGetsABinOfItsOwnOrTheJoinFails() {
    List<String> keys = IntStream.range(0, 5000).mapToObj(Integer::toString).toList();
    CuckooTable table = CuckooTable.forIds(keys.size(), 1);
    int[] bins = table.binsOfTokens(keys);
    int[] chosen = table.place(bins);
    assertThat(Arrays.stream(chosen).map(token -> token / CuckooTable.CHOICES).toArray())
        .isEqualTo(IntStream.range(0, keys.size()).toArray());
    assertThat(Arrays.stream(chosen).map(token -> bins[token]).distinct().count())
        .isEqualTo(keys.size());
    CuckooTable small = new CuckooTable(3, 1);
    assertThatThrownBy(() -> small.place(small.binsOfTokens(keys.subList(0, 4))))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("did not fit");
  }
}
