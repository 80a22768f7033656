package io.crypten4j.data.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.data.DataException;
import io.crypten4j.data.Table;
import io.crypten4j.data.Tables;
import io.crypten4j.data.TrainingOptions;
import io.crypten4j.data.TrainingResult;
import io.crypten4j.data.Trainings;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.prepare.Label;
import io.crypten4j.data.internal.prepare.PreprocessingRules;
import io.crypten4j.data.internal.read.CsvTable;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pooled owners who write the label in different ways. */
@Timeout(300)
@Tag("long")
class LabelCodingsTest {
  private static final TrainingOptions OPTIONS =
      TrainingOptions.of("id", "y").withHidden(List.of()).withEpochs(1);

  @TempDir Path folder;
  private final Trainings run = new Trainings();

  @ParameterizedTest
  @CsvSource({
    "no yes, False True, no yes, False True",
    "0 1, NO YES, 0 1, NO YES",
    "N Y, F T, N Y, F T",
    "no yes, TRUE, no yes, no TRUE",
    "no yes maybe, False True maybe, no maybe yes, False maybe True",
    "N Y unknown, no yes unknown, N unknown Y, no unknown yes",
    "F N T, F T, F N T, F N T",
    "cat dog, dog bird, bird cat dog, bird cat dog",
    "0 1 2, 1 2, 0 1 2, 0 1 2",
    "0 1 2, 3 4 5, 0 1 2 3 4 5, 0 1 2 3 4 5"
  })
  void eachOwnerHasTheSameClassesInItsOwnSpelling(String a, String b, String atA, String atB) {
    Map<String, TrainingResult> results = run.train(OPTIONS, labelled(a), labelled(b));
    assertThat(results.get("a").classes()).containsExactly(atA.split(" "));
    assertThat(results.get("b").classes()).containsExactly(atB.split(" "));
  }

  @Test
  void yesIsLearntAsTrue() {
    Table a = Tables.of(folder, "u,y", 100, row -> row % 2 + "," + (row % 2 == 0 ? "no" : "yes"));
    Table b = Tables.of(folder, "u,y", 100, row -> row % 2 + "," + (row % 2 == 1));
    assertThat(run.train(OPTIONS.withEpochs(5), a, b).get("a").summary().score().value()).isOne();
  }

  @Test
  void oneOwnersMixedSpellingsAreMergedToo() {
    Table other = Tables.of(folder, "v", 40, row -> "" + row % 7);
    Table mixed = labelled("yes True no False");
    assertThat(run.train(OPTIONS, mixed, other).get("a").classes())
        .containsExactly("False", "True");
    assertThat(run.train(OPTIONS.withExactLabels(true), mixed, other).get("a").classes())
        .hasSize(4);
  }

  @ParameterizedTest
  @CsvSource({
    "-1 1, 0 1, 3",
    "0 1, 1 2, 3",
    "0 1, 2 4, 4",
    "-1 1, 0, 3",
    "0 1 2, 1 2 3, 4",
    "J N, Y N, 3",
    "si no, yes no, 3",
    "0 1, Y, 3",
    "Y N U, T F U, 5",
    "M B, malignant benign, 4",
    "yes no, good bad, 4"
  })
  void conflictingCodingsAreRefusedUnlessAllMeanThem(String a, String b, int classes) {
    assertThatThrownBy(() -> run.train(OPTIONS, labelled(a), labelled(b)))
        .isInstanceOf(DataException.class)
        .hasMessageContainingAll("code the label differently", "--exact-labels");
    assertThat(
            run.train(OPTIONS.withExactLabels(true), labelled(a), labelled(b)).get("b").classes())
        .hasSize(classes);
  }

  @Test
  void ownersWithNoClassInCommonMayBeLinkedByAThird() {
    assertThat(
            run.train(OPTIONS, labelled("a b"), labelled("c d"), labelled("b c"))
                .get("a")
                .classes())
        .containsExactly("a", "b", "c", "d");
  }

  @Test
  void otherNumbersDoNotMixWithWords() {
    assertThatThrownBy(() -> run.train(OPTIONS, labelled("-1 1"), labelled("no yes")))
        .hasMessageContaining("'y' is numbers at one owner and text at another");
  }

  @Test
  void numbersAreClassesInAPoolIfTheyAreInOneTable() {
    Random random = new Random(4);
    Set<Boolean> seen = new HashSet<>();
    for (int trial = 0; trial < 40; trial++) {
      int rows = new int[] {60, 150, 900}[trial % 3];
      int distinct = new int[] {2, 15, 16, 20, 21, 30, 100, 101}[trial % 8];
      int lowest = random.nextInt(3);
      int rare = random.nextInt(12);
      double[] values = new double[rows];
      Arrays.setAll(values, row -> lowest + (row < rare ? 0 : 1 + row % (distinct - 1)));
      Table whole = Tables.of(folder, "y", rows, row -> "" + values[row]);
      List<Table> parts =
          List.of(
              whole.select(IntStream.range(0, 11).toArray()),
              whole.select(IntStream.range(11, rows).toArray()));
      boolean classes = Label.areClasses(values);
      if (rare == 0 && distinct == 2 || lowest + distinct > 101) {
        continue;
      }
      seen.add(classes && distinct > Label.FEW_NUMBERS);
      Session.local(
          List.of("a", "b"),
          Settings.defaults(),
          mpc -> {
            PartyLocal<CsvTable> tables =
                PartyLocal.make(mpc, party -> Tables.csv(parts.get(party.rank())));
            assertThat(
                    new PooledLabel(mpc, tables, "y", rows)
                        .revealClasses(true, Trainings.dataOf(OPTIONS), PreprocessingRules.FIRST)
                        .isEmpty())
                .isEqualTo(!classes);
          });
    }
    assertThat(seen).hasSize(2);
  }

  private Table labelled(String names) {
    String[] classes = names.split(" ");
    return Tables.of(folder, "u,y", 40, row -> row + "," + classes[row % classes.length]);
  }
}
