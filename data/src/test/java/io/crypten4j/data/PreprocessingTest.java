package io.crypten4j.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.data.internal.prepare.PreprocessingRules;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreprocessingTest {
  @TempDir Path folder;
  private final List<String> notes = new ArrayList<>();

  @Test
  void fitsTrainingRowsOnlyAndFillsMissingCells() {
    Table table = Tables.of(folder, "x", "10", "30", "", "50", "1e12");
    assertThat(fit(table, 3).features(table).toDoubles())
        .containsExactly(
            new double[] {-1, -2 / 3.0, 1, -2 / 3.0, 0, 4 / 3.0, 3, -2 / 3.0, 100, -2 / 3.0},
            within(1e-12));
    assertThat(notes).hasSize(2);
    assertThat(notes.get(0)).contains("column 'x': filled 1 missing cell with the mean");
    assertThat(notes.get(1)).contains("capped 1 value");
  }

  @Test
  void turnsTextIntoCategories() {
    Table table = Tables.of(folder, "colour", "red", "Blue", "RED", "blue", "green");
    assertThat(fit(table, 4).features(table).toDoubles())
        .containsExactly(-1, 1, 1, -1, -1, 1, 1, -1, -1, -1);
    assertThat(notes).singleElement().asString().contains("2 categories", "merged 2 spellings");
  }

  @Test
  void leavesOutColumnsThatTeachNothing() {
    Table table =
        Tables.of(folder, "same,empty,name,x", 30, row -> "0.1,,person " + row + "," + row);
    assertThat(fit(table, 30).width()).isEqualTo(1);
    assertThat(notes).hasSize(3).allMatch(note -> note.contains("left out"));
  }

  @Test
  void dampsColumnsThatMoveTogether() {
    String names = IntStream.range(0, 200).mapToObj(i -> "c" + i).collect(Collectors.joining(","));
    Table table = Tables.of(folder, names, 10, row -> (row % 2 + ",").repeat(199) + row % 2);
    assertThat(fit(table, 10).features(table).get(1, 0))
        .isCloseTo(Math.sqrt(8.0 / 200), within(1e-9));
  }

  @Test
  void tellsClassesFromRegression() {
    assertThat(
            fit(Tables.of(folder, "y", 40, row -> row % 2 + (row < 9 ? ".0" : "")), 40).classes())
        .containsExactly("0", "1");
    assertThat(fit(Tables.of(folder, "y", 260, row -> "" + row % 26), 260).classes()).hasSize(26);
    assertThat(fit(Tables.of(folder, "y", 600, row -> "" + (18 + row % 60)), 600).classes())
        .isEmpty();
    Table prices = Tables.of(folder, "y", "200000", "400000", "700000");
    assertThat(fit(prices, 2).targets(prices).toDoubles()).containsExactly(-1, 1, 4);
  }

  @Test
  void encodesTextLabels() {
    Table table = Tables.of(folder, "y", "yes", "No", " YES ", "no.");
    Preprocessing fitted = fit(table, 4);
    assertThat(fitted.classes()).containsExactly("No", "yes");
    assertThat(fitted.targets(table).toDoubles()).containsExactly(0, 1, 1, 0, 0, 1, 1, 0);
  }

  @Test
  void refusesUnusableLabels() {
    assertThatThrownBy(() -> fit(Tables.of(folder, "y", "a", "", "b"), 3))
        .hasMessageContaining("line 3, column 'y': the label is missing");
    assertThatThrownBy(() -> fit(Tables.of(folder, "y", "a", "a"), 2))
        .hasMessageContaining("1 different value");
    assertThatThrownBy(() -> fit(Tables.of(folder, "y", 20, row -> "v" + row), 20))
        .hasMessageContaining("20 different values");
    Table stray = Tables.of(folder, "y", "1", "2", "1e9");
    assertThatThrownBy(() -> fit(stray, 2).targets(stray)).hasMessageContaining("line 4");
  }

  @Test
  void survivesItsFileAndRefusesADamagedOne() throws IOException {
    Table table =
        Tables.of(folder, "x,kind,y", 12, row -> row / 7.0 + ",<k" + row % 3 + ">,c" + row % 2);
    Preprocessing fitted = fit(table, 9);
    Path file = folder.resolve("own/preprocessing.json");
    fitted.write(file);
    Table reordered = Tables.of(folder, "Kind,X", 12, row -> "<k" + row % 3 + ">," + row / 7.0);
    assertThat(Preprocessing.read(file).features(reordered).toDoubles())
        .containsExactly(fitted.features(table).toDoubles());
    assertThat(Preprocessing.read(file).classes()).containsExactly("c0", "c1");

    String json = Files.readString(file);
    for (String damaged :
        List.of(
            "",
            "[]",
            json.substring(0, 200),
            json.replace("deviation", "d"),
            json.replace("features", "f"),
            json.replace("value", "v"))) {
      Files.writeString(file, damaged);
      assertThatThrownBy(() -> Preprocessing.read(file))
          .isInstanceOf(DataException.class)
          .hasMessageContaining("damaged");
    }
    Files.writeString(file, json.replace("\"version\": 3", "\"version\": 4"));
    assertThatThrownBy(() -> Preprocessing.read(file))
        .hasMessageContaining("reads up to version 3");
  }

  private Preprocessing fit(Table table, int trainingRows) {
    TrainingListener listener =
        new TrainingListener() {
          @Override
          public void note(String note) {
            notes.add(note);
          }
        };
    return new Preprocessing(
        TablePreprocessing.fit(
            table.csv(),
            Trainings.dataOf(TrainingOptions.of("id", "y").withListener(listener))
                .withDamping(true),
            PreprocessingRules.CURRENT,
            IntStream.range(0, trainingRows).toArray()));
  }
}
