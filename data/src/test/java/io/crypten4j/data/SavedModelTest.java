package io.crypten4j.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.data.internal.predict.ScoredRows;
import io.crypten4j.nn.onnx.OnnxModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Resuming, revealing and predicting with what a training saves. */
@Timeout(600)
class SavedModelTest {
  private static final List<String> PARTIES = List.of("a", "b");
  private static final TrainingOptions OPTIONS =
      TrainingOptions.of("id", "y").withHidden(List.of(4)).withEpochs(12);

  @TempDir Path folder;
  private final double[] u = new Random(1).doubles(400, -1, 1).toArray();
  private final double[] v = new Random(2).doubles(400, -1, 1).toArray();
  private final List<String> notes = new CopyOnWriteArrayList<>();
  private Settings settings = Settings.defaults();
  private int dieAfter = -1;
  private Path out;
  private Table a;
  private Table b;

  @BeforeEach
  void makeTables() {
    out = folder.resolve("out");
    a = table("u,y", row -> u[row] + "," + (u[row] + v[row] > 0 ? "=high" : "low"));
    b = table("v,kind", row -> v[row] + ",k" + row % 2);
  }

  @Test
  void aResumedRunEndsWhereAnUnbrokenOneDoes() {
    // No hidden layer: rounding would now and then flip a ReLU, and part the two runs.
    TrainingOptions options = OPTIONS.withHidden(List.of()).withEpochs(20).withRevealModelTo("a");
    double[] whole = firstWeights(train(options));
    dieAfter = 12;
    assertThatThrownBy(() -> train(options.withFolder(out).withResume(true)))
        .hasMessage("power cut");
    assertThat(notes).anyMatch(note -> note.contains("starts afresh"));
    dieAfter = -1;
    assertThat(firstWeights(train(options.withFolder(out).withResume(true))))
        .containsExactly(whole, within(0.01));
    assertThat(notes).contains("resuming from the checkpoint after epoch 10 of 20");
  }

  @Test
  void refusesToResumeAnotherJobAndKeepsEarlierRuns() throws IOException {
    TrainingOptions options = OPTIONS.withEpochs(1);
    train(options.withFolder(out));
    byte[] shares = Files.readAllBytes(out.resolve("b/model.shares"));
    assertThatThrownBy(() -> train(options.withHidden(List.of(5)).withFolder(out).withResume(true)))
        .hasMessageContaining("hidden is '5', but was '4'");
    b = table("v,kind", row -> (row == 9 ? 0 : v[row]) + ",k" + row % 2);
    assertThatThrownBy(() -> train(options.withFolder(out).withResume(true)))
        .hasMessageContaining("the table of b");
    Files.delete(out.resolve("a/checkpoints/checkpoint-1.shares"));
    assertThatThrownBy(() -> train(options.withFolder(out).withResume(true)))
        .hasMessageContaining("the table of b");

    train(options.withFolder(out));
    assertThat(notes).anyMatch(note -> note.contains("earlier-1"));
    out = out.resolve("earlier-1");
    assertThat(out.resolve("b/model.shares")).hasBinaryContent(shares);
    assertThat(out.resolve("b/checkpoints/checkpoint-1.shares")).exists();
    assertThat(predict(PARTIES, "a").get("a").orElseThrow().values()).hasSize(400);
  }

  @Test
  void predictsClassesForOnePartyFromRearrangedColumns() throws IOException {
    assertThat(train(OPTIONS.withFolder(out)).get("a").revealedModel()).isEmpty();
    a = Tables.of(folder, "u", "0.9", "-0.9", "");
    b = Tables.of(folder, "extra,KIND,v", "x,k0,0.5", "y,new,-0.5", "z,k1,0.9");
    Map<String, Optional<Predictions>> results = predict(List.of("b", "a"), "b");
    assertThat(results.get("a")).isEmpty();
    assertThat(Files.readString(Tables.written(folder, results.get("b").orElseThrow())))
        .isEqualTo("id,prediction\nr0,'=high\nr1,low\nr2,'=high\n");
    assertThat(notes)
        .anyMatch(note -> note.contains("counted 1 cell as none of the categories"))
        .anyMatch(note -> note.contains("filled 1 missing cell"));

    b = Tables.of(folder, "w", "1", "2", "3");
    assertThatThrownBy(() -> predict(PARTIES, "a")).hasMessageEndingWith("trained on: 'v', 'kind'");
    b = Tables.of(folder, "v,kind", "1,k0", "2,k0");
    assertThatThrownBy(() -> predict(PARTIES, "a")).hasMessageContaining("do not line up");
    Path fitted = out.resolve("b/preprocessing.json");
    Files.writeString(fitted, Files.readString(fitted).replace("k0", "k2"));
    assertThatThrownBy(() -> predict(PARTIES, "a")).hasMessageContaining("was changed");
  }

  @Test
  void theRevealedModelTakesRawColumnsOfAnyScale() {
    IntFunction<Double> large = row -> 4e6 + Math.rint(50 * v[row]);
    IntFunction<Double> label = row -> 3e12 + 1e11 * (u[row] - v[row] + row % 2);
    a = table("tiny,constant,y", row -> 1e-9 * u[row] + ",7," + label.apply(row));
    b = table("large,kind", row -> large.apply(row) + ",k" + row % 2);
    Map<String, TrainingResult> results = train(OPTIONS.withFolder(out).withRevealModelTo("b"));
    assertThat(results.get("a").revealedModel()).isEmpty();
    assertThat(notes).anyMatch(note -> note.contains("means and scales"));
    assertThat(out.resolve("b/model-columns.json"))
        .content()
        .containsSubsequence("large", "k0", "k1");

    List<double[]> raw = new ArrayList<>();
    for (int row = 0; row < u.length; row++) {
      raw.add(new double[] {1e-9 * u[row], 7, large.apply(row), 1 - row % 2, row % 2});
    }
    double[] exported =
        OnnxModel.read(out.resolve("model.onnx"))
            .forward(Tensor.of(raw.toArray(double[][]::new)))
            .plain()
            .toDoubles();
    List<String> predicted = predict(PARTIES, "b").get("b").orElseThrow().values();
    for (int row = 0; row < u.length; row++) {
      assertThat(Double.parseDouble(predicted.get(row)))
          .isCloseTo(exported[row], within(5e7))
          .isCloseTo(label.apply(row), within(5e10));
    }
  }

  @Test
  void aSimulationSavesAndPredictsInAnyOrder() {
    settings = settings.withProtocol(Protocol.SIMULATE);
    train(OPTIONS.withFolder(out).withRevealModelTo("b"));
    assertThat(out.resolve("model.onnx")).isNotEmptyFile();
    assertThat(predict(List.of("b", "a"), "a").get("b").orElseThrow().values())
        .hasSize(400)
        .containsOnly("=high", "low");
    settings = Settings.defaults();
    assertThatThrownBy(() -> predict(PARTIES, "a")).hasMessageContaining("simulation");
  }

  @Test
  void noCellBecomesAFormula() {
    List<String> ids = List.of("=1+1", "@a", "-2+3", "+A1", "-1.5", "-", "a;=b", "say \"x\", y");
    assertThat(
            Tables.written(
                folder,
                new Predictions(
                    new ScoredRows(
                        List.of("=id"), ids, ids, Map.of(), Collections.nCopies(8, false)))))
        .content()
        .isEqualTo(
            """
            '=id,prediction
            '=1+1,'=1+1
            '@a,'@a
            '-2+3,'-2+3
            '+A1,'+A1
            -1.5,-1.5
            -,-
            "a;=b","a;=b"
            "say ""x"", y","say ""x"", y"
            """);
  }

  private static double[] firstWeights(Map<String, TrainingResult> results) {
    return results
        .get("a")
        .revealedModel()
        .orElseThrow()
        .parameters()
        .get(0)
        .get()
        .plain()
        .toDoubles();
  }

  private Table table(String columns, IntFunction<String> cells) {
    return Tables.of(folder, columns, u.length, cells);
  }

  private Map<String, TrainingResult> train(TrainingOptions options) {
    TrainingListener listener =
        new TrainingListener() {
          @Override
          public void note(String note) {
            notes.add(note);
          }

          @Override
          public void epochsDone(int done, int total) {
            if (done == dieAfter) {
              throw new IllegalStateException("power cut");
            }
          }
        };
    return Session.localResults(
        PARTIES,
        settings,
        mpc ->
            JointTraining.trainRevealingScore(
                mpc, party -> party.rank() == 0 ? a : b, options.withListener(listener)));
  }

  private Map<String, Optional<Predictions>> predict(List<String> parties, String recipient) {
    return Session.localResults(
        parties,
        settings,
        mpc ->
            JointPrediction.revealTo(
                mpc,
                recipient,
                party -> party.name().equals("a") ? a : b,
                PredictionOptions.of(out, "id").withNotes(notes::add)));
  }
}
