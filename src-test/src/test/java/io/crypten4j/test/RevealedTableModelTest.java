package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.data.JointPrediction;
import io.crypten4j.data.JointTraining;
import io.crypten4j.data.LearnerKind;
import io.crypten4j.data.PredictionOptions;
import io.crypten4j.data.Table;
import io.crypten4j.data.TrainingOptions;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.onnx.OnnxModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The revealed model of untidy tables gives what the shares predict, wherever it runs. */
@Tag("long")
class RevealedTableModelTest {
  private static final List<String> PARTIES = List.of("a", "b");
  private static final List<String> COLUMNS = List.of("zip", "balance", "age", "born");
  private static final int ROWS = 200;
  private static final int NEW_ROWS = 40;

  @TempDir Path folder;

  /** The columns, and last the label. */
  private final double[][] rows = new double[ROWS + NEW_ROWS][];

  @ParameterizedTest
  @CsvSource({"false, TREES", "true, TREES", "false, MLP"})
  void inOnnxRuntimeInJavaAndOnSecrets(boolean pooled, LearnerKind learner) throws Exception {
    Random random = new Random(1);
    Arrays.setAll(rows, row -> row(random, row));
    rows[ROWS + 1][1] = 9e8;
    rows[ROWS + 2][1] = -5000;
    List<String> left = pooled ? COLUMNS : COLUMNS.subList(0, 2);
    List<String> right = pooled ? COLUMNS : COLUMNS.subList(2, 4);
    List<Table> training =
        List.of(
            table(left, true, 0, pooled ? ROWS / 2 : ROWS),
            table(right, pooled, pooled ? ROWS / 2 : 0, ROWS));
    List<Table> fresh =
        List.of(table(left, false, ROWS, rows.length), table(right, false, ROWS, rows.length));
    Path out = folder.resolve("out");
    TrainingOptions options =
        TrainingOptions.of("id", "y")
            .withLearner(learner)
            .withEpochs(3)
            .withFolder(out)
            .withRevealModelTo("a");
    Layer revealed =
        Session.localResults(
                PARTIES,
                Settings.defaults(),
                mpc ->
                    JointTraining.trainRevealingScore(mpc, me -> training.get(me.rank()), options))
            .get("a")
            .revealedModel()
            .orElseThrow();
    double[] predicted =
        Session.localResults(
                PARTIES,
                Settings.defaults(),
                mpc ->
                    JointPrediction.revealTo(
                        mpc, "a", me -> fresh.get(me.rank()), PredictionOptions.of(out, "id")))
            .get("a")
            .orElseThrow()
            .values()
            .stream()
            .mapToDouble(Double::parseDouble)
            .toArray();

    Tensor raw = raw(out, pooled ? List.of("a") : PARTIES);
    Path file = out.resolve("model.onnx");
    assertThat(revealed.forward(raw).plain().toDoubles()).containsExactly(predicted, within(0.01));
    assertThat(OnnxExportTest.inOnnxRuntime(Files.readAllBytes(file), raw))
        .containsExactly(predicted, within(0.01));
    assertThat(OnnxModel.read(file).forward(raw).plain().toDoubles())
        .containsExactly(predicted, within(0.01));

    // A secret cannot be NaN, but a placeholder stands for it.
    Tensor marked = Tensor.where(raw.ne(raw), Tensor.scalar(999), raw);
    double[] onSecrets =
        Session.localResults(
                PARTIES,
                Settings.defaults(),
                mpc ->
                    Tensor.noGrad(
                        () ->
                            OnnxModel.secretFrom(mpc.party(0), () -> OnnxModel.read(file))
                                .forward(Tensor.secret(mpc.party(1), marked::plain))
                                .reveal()
                                .toDoubles()))
            .get("b");
    assertThat(onSecrets).containsExactly(predicted, within(0.01));
  }

  private static double[] row(Random random, int row) {
    int zip = 1234 + 7001 * random.nextInt(3);
    double balance = row % 9 == 0 ? 0 : Math.rint(Math.exp(8 + 2 * random.nextGaussian()));
    double age = row % 7 == 0 ? Double.NaN : row % 11 == 0 ? 999 : 18 + random.nextInt(60);
    int born = random.nextInt(9000);
    double y = zip % 3 + Math.log1p(balance) + (age < 40 && born < 4000 ? 5 : 0) + born / 3000.0;
    return new double[] {zip, balance, age, born, y};
  }

  private Table table(List<String> columns, boolean labelled, int first, int end)
      throws IOException {
    List<String> lines =
        new ArrayList<>(List.of("id," + String.join(",", columns) + (labelled ? ",y" : "")));
    for (int row = first; row < end; row++) {
      StringBuilder line = new StringBuilder("r" + row);
      for (String column : columns) {
        double value = rows[row][COLUMNS.indexOf(column)];
        line.append(',').append(column.equals("born") ? LocalDate.ofEpochDay((long) value) : value);
      }
      lines.add(line + (labelled ? "," + rows[row][4] : ""));
    }
    return Table.read(Files.write(Files.createTempFile(folder, "table", ".csv"), lines), "id");
  }

  /** The new rows, as the owners' lists of inputs say. */
  private Tensor raw(Path out, List<String> owners) throws IOException {
    Tensor fresh = Tensor.of(Arrays.copyOfRange(rows, ROWS, rows.length));
    List<Tensor> inputs = new ArrayList<>();
    for (String owner : owners) {
      String json = Files.readString(out.resolve(owner).resolve("model-columns.json"));
      for (JsonElement element :
          JsonParser.parseString(json).getAsJsonObject().getAsJsonArray("inputs")) {
        JsonObject input = element.getAsJsonObject();
        Tensor column = fresh.select(1, COLUMNS.indexOf(input.get("column").getAsString()));
        inputs.add(
            input.has("category")
                ? column.eq(input.get("category").getAsDouble()).to(DType.REAL)
                : column);
      }
    }
    return Tensor.stack(1, inputs);
  }
}
