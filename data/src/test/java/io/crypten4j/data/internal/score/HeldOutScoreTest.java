package io.crypten4j.data.internal.score;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.data.internal.cuts.OwnersCuts;
import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.data.internal.prepare.Split;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Sequential;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The model passes its inputs on, so that the test chooses the scores, with many ties. */
@Timeout(600)
class HeldOutScoreTest {
  private static final int ROWS = 300;
  private static final int HELD_OUT = 114;
  private static final Layer IDENTITY = Sequential.of();

  private final Random random = new Random(5);
  private final int[] labels = new int[ROWS];
  private final boolean[] matched = new boolean[ROWS];
  private double[][] x = {};
  private double[][] y = {};
  private boolean hidden;
  private long rounds;

  @ParameterizedTest
  @CsvSource({"2,false", "2,true", "3,false", "4,true"})
  void classesScoreAsInDoubles(int classes, boolean hiddenJoin) {
    draw(classes, 1.5, hiddenJoin);
    check(secret(Settings.defaults(), 2));
    check(ClassScores.reveal(IDENTITY, dataset(Tensor::of), true));
    assertThat(rounds).isLessThan(200);
  }

  @ParameterizedTest
  @CsvSource({"false", "true"})
  void aRegressionScoresAsInDoubles(boolean hiddenJoin) {
    draw(1, 1, hiddenJoin);
    check(secret(Settings.defaults(), 2));
    check(secret(Settings.defaults().withProtocol(Protocol.SIMULATE), 2));
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(Protocol.class)
  void everyProtocolGivesTheSame(Protocol protocol) {
    for (int outputs = 1; outputs <= 2; outputs++) {
      draw(outputs, 1.5, true);
      check(
          secret(
              Settings.defaults().withProtocol(protocol), protocol == Protocol.TWO_PARTY ? 2 : 3));
    }
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({"12", "24"})
  void soDoesAnotherPrecision(int bits) {
    for (int outputs = 1; outputs <= 2; outputs++) {
      draw(outputs, 1.5, true);
      check(secret(Settings.defaults().withFractionalBits(bits), 2));
    }
  }

  @ParameterizedTest
  @CsvSource({"1", "2"})
  void noiseIsNoBetterThanGuessing(int outputs) {
    draw(outputs, 0, false);
    assertThat(secret(Settings.defaults(), 2).betterThanGuessing()).isFalse();
  }

  @Test
  void aClassWithFewHeldOutMatchesLeavesNoAuc() {
    draw(2, 1, true);
    IntStream.range(0, HELD_OUT).forEach(row -> matched[row] &= labels[row] == 0);
    // One match in a class must look like none.
    matched[
            IntStream.range(0, HELD_OUT)
                .filter(row -> labels[row] == 1)
                .findFirst()
                .orElseThrow()] =
        true;
    HeldOutScore score = secret(Settings.defaults(), 2);
    assertThat(score.model().auc()).isNull();
    assertThat(score.guessing().auc()).isNull();
  }

  @Test
  void tooFewMatchesAreRefused() {
    draw(2, 1, true);
    IntStream.range(0, HELD_OUT).forEach(row -> matched[row] = row < 4);
    assertThatThrownBy(() -> HeldOutScore.requireEnoughMatches(dataset(Tensor::of)))
        .hasMessageContaining("fewer than 5 held-out or 10 training rows have a match");
    matched[4] = true;
    HeldOutScore.requireEnoughMatches(dataset(Tensor::of));
  }

  private void draw(int outputs, double signal, boolean hiddenJoin) {
    hidden = hiddenJoin;
    x = new double[ROWS][outputs];
    y = new double[ROWS][outputs];
    for (int row = 0; row < ROWS; row++) {
      matched[row] = !hidden || random.nextInt(3) > 0;
      labels[row] = Math.min(random.nextInt(outputs), random.nextInt(outputs));
      y[row][labels[row]] = outputs == 1 ? random.nextInt(17) / 4.0 - 1 : 1;
      for (int k = 0; k < outputs; k++) {
        x[row][k] =
            signal * y[row][k]
                + random.nextInt(5) / 2.0
                - 1
                + (outputs > 2 ? random.nextInt(999) / 1024.0 : 0);
      }
    }
  }

  private Dataset dataset(Function<PlainTensor, Tensor> input) {
    return new Dataset(
        input.apply(Tensor.of(x).plain()),
        input.apply(Tensor.of(y).plain()),
        new Split(
            IntStream.range(HELD_OUT, ROWS).toArray(), IntStream.range(0, HELD_OUT).toArray()),
        x[0].length,
        Optional.empty(),
        OwnersCuts.PLAIN,
        hidden
            ? Optional.of(input.apply(PlainTensor.of(matched, Shape.of(ROWS))))
            : Optional.empty());
  }

  private HeldOutScore secret(Settings settings, int parties) {
    return Session.localResults(
            List.of("a", "b", "c").subList(0, parties),
            settings,
            mpc -> {
              Dataset data = dataset(values -> Tensor.secret(mpc.party(0), () -> values));
              mpc.sync();
              Cost start = mpc.cost();
              HeldOutScore score =
                  data.isRegression()
                      ? RegressionScores.reveal(
                          IDENTITY,
                          data,
                          true,
                          (sum, rows) ->
                              Math.sqrt(Rounded.toLeadingBits(sum).reveal().item() / rows))
                      : ClassScores.reveal(IDENTITY, data, true);
              if (mpc.party(0).isSelf()) {
                rounds = mpc.cost().since(start).rounds();
              }
              return score;
            })
        .get("a");
  }

  private void check(HeldOutScore score) {
    int outputs = x[0].length;
    double[] means = new double[outputs];
    Arrays.setAll(
        means, k -> rows(HELD_OUT, ROWS).mapToDouble(row -> y[row][k]).average().orElseThrow());
    double[] guess = outputs == 1 ? means : Arrays.stream(means).map(Math::log).toArray();
    check(score.model(), row -> x[row]);
    check(score.guessing(), row -> guess);
    assertThat(score.betterThanGuessing()).isTrue();
    assertThat(score.rows()).isEqualTo(HELD_OUT);
    assertThat(score.matchesHidden()).isEqualTo(hidden);
  }

  private void check(Figures got, IntFunction<double[]> scores) {
    Offset<Double> rounding = within(hidden ? 7e-4 : 1.5e-4);
    if (x[0].length == 1) {
      assertThat(got.rmse())
          .isCloseTo(
              Math.sqrt(mean(row -> Math.pow(scores.apply(row)[0] - y[row][0], 2))), within(1e-3));
      return;
    }
    IntFunction<double[]> logs =
        row -> Tensor.of(scores.apply(row)).logSoftmax(0).plain().toDoubles();
    assertThat(got.accuracy())
        .isCloseTo(
            mean(
                row ->
                    Tensor.of(scores.apply(row)).argmax().plain().toLongs()[0] == labels[row]
                        ? 1
                        : 0),
            rounding);
    assertThat(got.logLoss()).isCloseTo(mean(row -> -logs.apply(row)[labels[row]]), rounding);
    assertThat(got.auc())
        .isCloseTo(
            IntStream.range(0, x[0].length)
                .mapToDouble(
                    k ->
                        auc(
                            k,
                            IntStream.range(0, HELD_OUT)
                                .mapToDouble(row -> logs.apply(row)[k])
                                .toArray()))
                .average()
                .orElseThrow(),
            rounding);
  }

  private double auc(int positive, double[] scores) {
    return rows(0, HELD_OUT)
        .filter(i -> labels[i] == positive)
        .boxed()
        .flatMapToDouble(
            i ->
                rows(0, HELD_OUT)
                    .filter(j -> labels[j] != positive)
                    .mapToDouble(j -> scores[i] - scores[j]))
        .map(gap -> Math.abs(gap) < 1e-12 ? 0.5 : gap > 0 ? 1 : 0)
        .average()
        .orElseThrow();
  }

  private double mean(IntToDoubleFunction value) {
    return rows(0, HELD_OUT).mapToDouble(value).average().orElseThrow();
  }

  private IntStream rows(int from, int to) {
    return IntStream.range(from, to).filter(row -> matched[row]);
  }
}
