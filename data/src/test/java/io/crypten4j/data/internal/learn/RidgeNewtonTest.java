package io.crypten4j.data.internal.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.data.internal.dataset.Dataset;
import io.crypten4j.data.internal.prepare.Split;
import io.crypten4j.nn.Layer;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fit must be the optimum, at which the residuals' pull on each weight equals its penalty. */
class RidgeNewtonTest {
  private final Random random = new Random(3);

  @ParameterizedTest
  @CsvSource({"1, 400, 12", "2, 400, 12", "5, 400, 12", "1, 150, 300", "2, 150, 300"})
  void correlatedInputsReachTheOptimum(int outputs, int rows, int inputs) {
    Tensor x =
        Tensor.randn(Shape.of(rows, inputs), random)
            .mul(0.4)
            .add(Tensor.randn(Shape.of(rows, 1), random).mul(0.9));
    Tensor scores =
        x.matmul(Tensor.randn(Shape.of(inputs, outputs), random))
            .div(Math.sqrt(inputs))
            .add(Tensor.randn(Shape.of(rows, outputs), random).mul(0.5));
    Tensor y = outputs == 1 ? scores : scores.argmax(1).oneHot(outputs).to(DType.REAL);
    Layer model = fit(x, y, OptionalInt.of(12));

    Tensor fitted = model.forward(x).detach();
    Tensor residuals = y.sub(outputs == 1 ? fitted : fitted.softmax(1));
    double ridge =
        outputs == 1
            ? 0.25 + Math.min(4, 1.0 * inputs * inputs / rows)
            : 1 + inputs / (2.0 * outputs);
    Tensor gradient =
        residuals.t().matmul(x).sub(model.parameters().get(0).get().detach().mul(ridge));
    // Of two classes, the first has no weights.
    Tensor free = outputs == 2 ? gradient.select(0, 1) : gradient;
    assertThat(free.abs().max().item() / rows).isLessThan(1e-3);
    assertThat(residuals.mean(0).abs().max().item()).isLessThan(1e-3);
  }

  /** Undamped steps overshoot on these and never return. */
  @ParameterizedTest
  @ValueSource(ints = {2, 12})
  void aRareClassThatOneCategoryForetellsGetsItsShares(int classes) {
    int rows = 6000;
    Tensor inGroup = Tensor.arange(rows).lt(120).to(DType.REAL).unsqueeze(1);
    long[] labels =
        LongStream.range(0, rows)
            .map(row -> (row < 120 ? row % 5 < 3 : row % 400 == 0) ? 0 : 1 + row % (classes - 1))
            .toArray();
    Tensor x = inGroup.sub(0.02).mul(2);
    Tensor y = Tensor.ofLongs(labels).oneHot(classes).to(DType.REAL);

    Tensor rare = fit(x, y, OptionalInt.empty()).forward(x).detach().softmax(1).select(1, 0);

    assertThat(rare.select(0, 0).item()).isCloseTo(0.6, within(0.03));
    assertThat(rare.select(0, rows - 1).item()).isCloseTo(14.0 / 5880, within(0.001));
  }

  @Test
  void tooManyRowsTimesClassesAreRefused() {
    Tensor y = Tensor.zeros(1, 1000).expand(5001, 1000);
    assertThatThrownBy(() -> fit(Tensor.zeros(5001, 1), y, OptionalInt.empty()))
        .hasMessageContaining("--learner mlp");
  }

  private static Layer fit(Tensor x, Tensor y, OptionalInt steps) {
    Split all = new Split(IntStream.range(0, x.size(0)).toArray(), new int[0]);
    TabularLearner.Trainer trainer = new LinearLearner(steps).newTrainer(Dataset.plain(x, y, all));
    trainer.fit(0, done -> {});
    return trainer.model();
  }
}
