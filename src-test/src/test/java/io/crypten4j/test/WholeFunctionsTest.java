package io.crypten4j.test;

import static io.crypten4j.test.Programs.assertLikePlain;
import static io.crypten4j.test.Programs.assertNear;
import static io.crypten4j.test.Programs.assertRelative;
import static io.crypten4j.test.Programs.normal;
import static io.crypten4j.test.Programs.run;
import static io.crypten4j.test.Programs.secret;
import static io.crypten4j.test.Programs.simulate;
import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.LossReduction;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A function that is spelled out in small steps has the value and the gradient of the whole. */
@Tag("long")
class WholeFunctionsTest {
  private static final Map<String, UnaryOperator<Tensor>> NORMS =
      Map.of(
          "Llama's", x -> x.mul(x.pow(2).mean(-1, true).add(1e-6).rsqrt()),
          "as exported",
              x -> Tensor.scalar(1).div(x.mul(x).mean(-1, true).add(1e-12).sqrt()).mul(x),
          "a reciprocal", x -> x.mul(x.square().sum(-1).sqrt().reciprocal().unsqueeze(-1)),
          "a power", x -> x.mul(x.square().mean(-1, true).pow(-0.5)),
          "a guard outside", x -> x.div(x.square().sum(-1, true).sqrt().add(1e-8)),
          "a clamp", x -> x.div(x.square().sum(-1, true).clampMin(1e-12).sqrt().expand(x.shape())),
          "a norm", x -> x.div(x.norm(2, new int[] {-1}, true).clampMin(1e-12)),
          "a variance",
              x -> x.sub(x.mean(-1, true)).div(x.var(new int[] {-1}, 0, true).add(1e-9).sqrt()),
          "a length", x -> x.square().sum(-1).sqrt());

  private static final Map<String, UnaryOperator<Tensor>> LOGARITHMS =
      Map.of(
          "softmax", x -> x.softmax(1).log(),
          "a guarded softmax", x -> x.softmax(1).add(1e-10).log(),
          "a clipped softmax", x -> x.softmax(-1).clamp(1e-7, 1 - 1e-7).log(),
          "picked from a softmax",
              x -> x.softmax(1).gather(1, Tensor.arange(x.size(0)).unsqueeze(1)).log(),
          "sigmoid", x -> x.sigmoid().log(),
          "one less a sigmoid", x -> Tensor.scalar(1).sub(x.mul(0.5).sigmoid()).add(1e-7).log(),
          "Keras's", x -> x.sigmoid().clamp(1e-7, 1 - 1e-7).neg().add(1).log(),
          "a sum of exponentials", x -> x.exp().sum(1).log(),
          "softplus", x -> x.exp().add(1).log(),
          "a spelled-out softmax", x -> x.exp().div(x.exp().sum(1, true)));

  private static final Map<String, UnaryOperator<Tensor>> LOGARITHMS_AFTER_STEPS =
      Map.of(
          "both classes",
          x -> Tensor.cat(1, x.neg().sigmoid(), x.sigmoid()).log(),
          "the least probability",
          x -> x.softmax(1).amin(new int[] {1}, false).log(),
          "the least, with its place",
          x -> x.softmax(1).min(1).values().log(),
          "by a secret index",
          x -> x.softmax(1).gather(1, x.argmin(1).unsqueeze(1)).log(),
          "by secret one-hot labels",
          x -> x.softmax(1).mul(x.argmin(1).oneHot(x.size(1))).sum(1).log(),
          "by public weights",
          x -> x.softmax(1).mul(Tensor.arange(x.size(1)).sub(6.5).relu()).sum(1).log(),
          "the less likely class",
          x -> x.sigmoid().where(x.lt(0), x.neg().sigmoid()).log(),
          "a scale",
          x -> x.softplus().add(1e-8).log());

  @ParameterizedTest
  @CsvSource({"1e-4, 8", "0.003, 8", "0.02, 400", "1, 8", "1e5, 400", "1e8, 8"})
  void normsHoldAtAnySize(double size, int width) {
    Consumer<Session> program =
        mpc ->
            new TreeMap<>(NORMS)
                .forEach(
                    (name, norm) ->
                        assertLikePlain(
                            mpc,
                            name,
                            norm,
                            normal(2, size, 3, width),
                            name.equals("a length") ? 1 : Math.max(1, size / 1e3)));
    run(program);
    simulate(program);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 12})
  void logarithmsSeeSmallProbabilities(double size) {
    Consumer<Session> program =
        mpc ->
            List.of(LOGARITHMS, LOGARITHMS_AFTER_STEPS)
                .forEach(
                    table ->
                        new TreeMap<>(table)
                            .forEach(
                                (name, log) ->
                                    assertLikePlain(mpc, name, log, normal(3, size, 5, 9), 1)));
    run(program);
    simulate(program);
  }

  @ParameterizedTest
  @CsvSource({"1e-4, 6", "1e-7, 6", "1e-7, 3000", "1e-12, 6", "1e-30, 3000"})
  void tinyGuardsCount(double guard, int count) {
    Tensor x = normal(4, 1, count).mul(64).round().div(64).relu();
    run(
        mpc -> {
          for (UnaryOperator<Tensor> guarded :
              List.<UnaryOperator<Tensor>>of(
                  t -> t.add(guard),
                  t -> t.clampMin(guard),
                  t -> t.maximum(Tensor.scalar(guard)))) {
            assertNear(
                guarded.apply(secret(mpc, x)).log(), guarded.apply(x).log().plain().toDoubles());
            assertLikePlain(mpc, "entropy", t -> t.mul(guarded.apply(t).log()), x, 1);
          }
          assertLikePlain(mpc, "a clamp", t -> t.clampMin(guard).log(), x, 1);
        });
  }

  @Test
  void crossEntropyOfASigmoidReachesBackToTheLogit() {
    run(
        mpc -> {
          Tensor logits = secret(mpc, -12, 30, 0).withGrad();
          Tensor loss =
              logits.sigmoid().binaryCrossEntropy(secret(mpc, 1, 0, 1), LossReduction.NONE);
          assertNear(loss, 12, 30, Math.log(2));
          assertNear(loss.sum().gradients(logits).get(0), -1, 1, -0.5);
        });
  }

  @Test
  void aPartThatTheWholePassesByStillGetsItsGradient() {
    run(
        mpc -> {
          Tensor x = secret(mpc, 0, 0).withGrad();
          Tensor p = x.sigmoid();
          List<Tensor> gradients = p.log().sum().gradients(p, x);
          assertNear(gradients.get(0), 2, 2);
          assertNear(gradients.get(1), 0.5, 0.5);
          assertThat(Tensor.noGrad(() -> x.sigmoid()).log().requiresGrad()).isFalse();
        });
  }

  @Test
  void zerosKeepTheirDocumentedResults() {
    run(
        mpc -> {
          Tensor zeros = secret(mpc, 0, 0);
          Tensor sum = zeros.square().sum();
          assertNear(sum.sqrt(), 0);
          assertNear(sum.rsqrt(), 0);
          assertNear(sum.log(), -100);
          assertNear(sum.mul(1e6).rsqrt(), 0);
          assertNear(sum.mul(1e-6).rsqrt(), 0);
          assertNear(zeros.square().div(sum), 0, 0);
          assertNear(secret(mpc, 5).div(sum), 0);
          assertNear(sum.div(sum), 0);
          assertNear(secret(mpc, 5).square().sum().div(sum), 0);
          assertNear(zeros.softmax(0).mul(zeros).sum().log(), -100);
          assertNear(zeros.softmax(0).gather(0, Programs.secretLongs(mpc, 7)).log(), -100);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void theFloorOfAQuotientIsExact(int parties) {
    Tensor multiples = Tensor.arange(201).sub(100).to(DType.REAL);
    run(
        parties,
        16,
        mpc -> {
          assertThat(secret(mpc, 600).div(secret(mpc, 12)).floor().reveal().item()).isEqualTo(50);
          assertThat(
                  secret(mpc, 0.7, 1e-5).div(secret(mpc, 0.1, 1e-6)).floor().reveal().toDoubles())
              .containsExactly(7, 10);
          assertThat(secret(mpc, -5).div(secret(mpc, 0)).floor().reveal().item()).isZero();
          for (double divisor : new double[] {7, -12, 0.375, 86400}) {
            for (double offset : new double[] {0, -Reference.ULP, Reference.ULP}) {
              Tensor a = multiples.mul(divisor * (divisor == 7 ? 1_000_003 : 1)).add(offset);
              for (Tensor b : List.of(Tensor.of(divisor), secret(mpc, divisor))) {
                Tensor quotient = secret(mpc, a).div(b);
                assertRelative(quotient.floor(), a.div(divisor).floor(), 0);
                assertRelative(quotient.ceil(), a.div(divisor).ceil(), 0);
                assertRelative(quotient.to(DType.INT), a.div(divisor).trunc(), 0);
              }
            }
          }
        });
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-4, 1, 1e5, 1e8})
  void spelledOutCosinesAndErrorsHoldAtAnySize(double size) {
    Map<String, BinaryOperator<Tensor>> functions =
        Map.of(
            "as exported",
            (x, y) ->
                x.mul(y).sum(1).div(x.mul(x).sum(1).mul(y.mul(y).sum(1)).sqrt().clampMin(1e-12)),
            "by norms",
            (x, y) -> x.mul(y).sum(1).div(x.norm(2, 1).mul(y.norm(2, 1))),
            "by a dot product",
            (x, y) -> x.flatten().dot(y.flatten()).div(x.norm().mul(y.norm())),
            "an explained variance",
            (x, y) -> x.sub(y).square().sum().div(y.sub(y.mean()).square().sum()),
            "a projection",
            (x, y) -> x.mul(y).sum(1, true).div(y.square().sum(1, true)),
            "a correlation",
            (x, y) ->
                x.sub(x.mean(1, true))
                    .mul(y.sub(y.mean(1, true)))
                    .mean(1)
                    .div(x.std(1).mul(y.std(1))),
            "a gain over a norm",
            (x, y) -> x.mul(y.gt(0).sum().to(DType.REAL).div(x.norm(2, new int[] {1}, true))),
            "a root mean square error",
            (x, y) -> x.mseLoss(y.div(2)).sqrt());
    Consumer<Session> program =
        mpc ->
            new TreeMap<>(functions)
                .forEach(
                    (name, function) ->
                        assertLikePlain(
                            mpc,
                            name,
                            both ->
                                function.apply(
                                    both.select(0, 0), both.select(0, 0).add(both.select(0, 1))),
                            normal(5, size / 2, 2, 3, 12),
                            name.endsWith("error") ? 1 : Math.max(1, size / 1e3)));
    run(program);
    simulate(program);
  }

  @Test
  void aProjectionOfZeroHasItsGradient() {
    run(
        mpc -> {
          Tensor x = secret(mpc, 0, 0).withGrad();
          Tensor y = secret(mpc, 3, 4);
          Tensor part = x.mul(y).sum().div(y.square().sum());
          assertNear(part, 0);
          assertNear(part.gradients(x).get(0), 0.12, 0.16);
        });
  }

  @Test
  void aBucketIsExactAfterMovesScalesAndClamps() {
    List<UnaryOperator<Tensor>> buckets =
        List.of(
            q -> q.t().flatten().slice(0, 3, 150).floor(),
            q -> q.clamp(0, 20).floor(),
            q -> q.add(1).floor(),
            q -> q.abs().floor(),
            q -> q.mul(8).sub(3).ceil(),
            q -> Tensor.scalar(7).sub(q).clampMax(30.5).to(DType.INT),
            q -> q.maximum(Tensor.scalar(-4)).neg().div(2).floor(),
            q -> q.mul(1000).trunc(),
            Tensor::round);
    Tensor a = Tensor.arange(200).sub(100).mul(15.0).reshape(20, 10);
    run(
        mpc -> {
          for (Tensor b :
              List.of(
                  Tensor.of(30.0), secret(mpc, 30), secret(mpc, Tensor.full(Shape.of(10), 30)))) {
            for (UnaryOperator<Tensor> bucket : buckets) {
              assertRelative(bucket.apply(secret(mpc, a).div(b)), bucket.apply(a.div(30)), 0);
            }
          }
        });
  }

  @Test
  void aTinyBoundIsNotZero() {
    run(
        mpc -> {
          Tensor x = secret(mpc, 0, 1, -2);
          assertNear(x.abs().lt(1e-8), 1, 0, 0);
          assertNear(x.gt(-1e-6), 1, 1, 0);
          assertNear(x.le(1 - 1e-7), 1, 0, 1);
          assertNear(
              Tensor.scalar(1e-6).where(x.lt(1e-6), x).log(), Math.log(1e-6), 0, Math.log(1e-6));
        });
  }

  @Test
  void aWholeFunctionIsNoWorseThanItsParts() {
    Tensor column = Tensor.of(-3, -1, 0, 1.5, 2.5);
    Tensor hidden = Tensor.of(0, 1, 0).gt(0);
    double infinity = Double.POSITIVE_INFINITY;
    run(
        mpc -> {
          for (double mean : new double[] {5e4, 1e6, 1e8}) {
            assertLikePlain(
                mpc,
                "a slope",
                y -> {
                  Tensor x = y.isSecret() ? secret(mpc, column) : column;
                  return y.mul(x).sum().div(x.square().sum());
                },
                Tensor.of(3, 1, 4, 8, 9).add(mean),
                1);
          }
          Tensor p = Tensor.of(1, 2, 3);
          assertLikePlain(
              mpc,
              "a masked term",
              x -> x.maskedFill(hidden, -infinity).softmax(0).add(x.softmax(0)).log(),
              p,
              1);
          assertLikePlain(
              mpc,
              "a frozen dividend",
              x -> Tensor.noGrad(() -> x.dot(x.flip(0))).div(x.norm()),
              p,
              1);
          assertLikePlain(
              mpc,
              "a frozen gain",
              x -> {
                Tensor norm = x.norm();
                return Tensor.noGrad(() -> x.sum().div(norm)).mul(x);
              },
              p,
              1);
          assertLikePlain(
              mpc,
              "a gain",
              x -> x.sum().neg().div(x.norm()).mul(x.mul(1e-8)),
              Tensor.of(1e6, 2e6),
              1e4);
          assertLikePlain(
              mpc,
              "large weights",
              x -> x.exp().mul(Tensor.of(1, 1e5, 1e5)).sum().log(),
              Tensor.of(12, 0, 0),
              1);
          assertLikePlain(
              mpc,
              "tiny terms",
              x -> x.exp().mul(Tensor.of(1, 2)).sum().log(),
              Tensor.of(-150, -151),
              1);
          Tensor small = Tensor.of(0.001, 0.003, 0.01, 0);
          assertLikePlain(mpc, "Cauchy's loss", x -> x.square().add(1).log().add(1), small, 1);
          assertLikePlain(
              mpc,
              "a weighted length",
              x -> x.square().mul(2).sum().sqrt(),
              Tensor.of(1, 0.001, 0.003),
              1);
          assertNear(secret(mpc, 1e9, 2e8).div(secret(mpc, 22, 23).exp()).mul(100).floor(), 27, 2);
          assertNear(secret(mpc, 900, 75).div(secret(mpc, 3, 5).square()).floor(), 100, 3);
          assertNear(
              Programs.secretLongs(mpc, 19_676 * 86_400_000_000L, 19_676 * 86_400_000_000L - 1)
                  .div(8.64e10)
                  .floor()
                  .sub(19_675),
              1,
              0);
        });
  }
}
