package io.crypten4j.test;

import static io.crypten4j.test.Programs.assertLikePlain;
import static io.crypten4j.test.Programs.assertRelative;
import static io.crypten4j.test.Programs.normal;
import static io.crypten4j.test.Programs.run;
import static io.crypten4j.test.Programs.secret;
import static io.crypten4j.test.Programs.simulate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.Shape;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class InverseTest {
  private static final Tensor SWAP = Tensor.of(new double[][] {{0, 2}, {-4, 1}});
  private static final Tensor SWAP_INVERSE = Tensor.of(new double[][] {{0.125, -0.25}, {0.5, 0}});
  private static final Tensor SINGULAR = Tensor.arange(9).reshape(3, 3).add(1).mul(0.1);

  @Test
  void plainMatricesHaveTheirInversesAndSolutions() {
    assertRelative(SWAP.inverse(), SWAP_INVERSE, 0);
    Tensor a = normal(1, 1, 2, 4, 4);
    assertRelative(a.matmul(a.inverse()), Tensor.eye(4).expand(2, 4, 4), 1e-12);
    Tensor vectors = normal(2, 1, 2, 4);
    assertRelative(a.matmul(a.solve(vectors).unsqueeze(-1)).squeeze(-1), vectors, 1e-12);
    Tensor matrix = normal(3, 1, 4, 3);
    assertRelative(a.matmul(a.solve(matrix)), matrix.expand(2, 4, 3), 1e-12);
    assertThat(a.solve(normal(4, 1, 4)).shape()).isEqualTo(Shape.of(2, 4));
    assertThat(Tensor.eye(0).inverse().shape()).isEqualTo(Shape.of(0, 0));
  }

  @Test
  void badOperandsAreRefusedByName() {
    assertThatThrownBy(() -> Tensor.ones(2, 3).inverse()).hasMessageContaining("not a square");
    assertThatThrownBy(() -> SWAP.solve(Tensor.ones(3))).hasMessageStartingWith("solve");
    assertThatThrownBy(() -> Tensor.ones(2, 2).inverse()).hasMessageContaining("singular");
  }

  @Test
  void thePlainGradientIsTheSlope() {
    Tensor a = normal(5, 1, 3, 3).withGrad();
    Tensor b = normal(6, 1, 3);
    Tensor nudge = normal(7, 1e-7, 3, 3);
    Tensor slope = a.solve(b).sum().gradients(a).get(0).mul(nudge).sum();
    assertRelative(slope, a.add(nudge).solve(b).sum().sub(a.solve(b).sum()).detach(), 1e-4);
  }

  @Test
  void aSecretMatrixIsRightOrAnError() {
    run(
        mpc -> {
          assertRelative(secret(mpc, SWAP).inverse(), SWAP_INVERSE, 1e-6);
          assertThatThrownBy(() -> secret(mpc, SINGULAR).inverse().reveal())
              .isInstanceOf(OverflowException.class);
          assertRelative(SWAP.solve(secret(mpc, 2, 5)), Tensor.of(-1, 1), 1e-6);
        });
  }

  @Test
  @Tag("long")
  void secretMatricesOfAllSizesMatchDoubles() {
    run(
        mpc -> {
          Random random = new Random(0);
          for (int trial = 0; trial < 12; trial++) {
            int n = 1 + trial % 7;
            double size = Math.pow(10, trial - 4);
            Tensor rows = Tensor.rand(Shape.of(n, 1), random).mul(-4).exp();
            Tensor columns = Tensor.rand(Shape.of(n), random).mul(-4).exp();
            Tensor a = normal(trial, size, 2, n, n).mul(rows).mul(columns);
            Tensor b = normal(~trial, size, 2, n);
            assertRelative(secret(mpc, a).solve(secret(mpc, b)), a.solve(b), 1e-3);
            assertRelative(a.solve(secret(mpc, b)), a.solve(b), 1e-3);
            assertRelative(secret(mpc, a).inverse(), a.inverse(), 1e-3);
          }
          assertLikePlain(mpc, "inverse", Tensor::inverse, normal(1, 1, 4, 4), 1);
          assertLikePlain(mpc, "solve", a -> a.solve(a.select(0, 0)), normal(2, 30, 4, 4), 1);
        });
  }

  @Test
  @Tag("long")
  void worseConditionsEndInAnErrorAndNeverInWrongNumbers() {
    run(
        mpc -> {
          for (double gap : new double[] {1e-2, 1e-3, 1e-4, 3e-5, 1e-5, 1e-7, 0}) {
            Tensor a = SINGULAR.add(Tensor.eye(3).mul(gap));
            try {
              assertRelative(Tensor.of(secret(mpc, a).inverse().reveal()), a.inverse(), 1e-4);
            } catch (OverflowException refused) {
              assertThat(gap).isLessThan(1e-3);
            }
          }
          assertThatThrownBy(() -> secret(mpc, Tensor.zeros(2, 2)).solve(Tensor.ones(2)).reveal())
              .isInstanceOf(OverflowException.class);
        });
    simulate(
        mpc ->
            assertThatThrownBy(() -> secret(mpc, SINGULAR).inverse().reveal())
                .hasMessageContaining("singular"));
    for (int bits : new int[] {12, 24}) {
      run(2, bits, mpc -> assertRelative(secret(mpc, SWAP).inverse(), SWAP_INVERSE, 1e-6));
    }
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource(Setup.ALL)
  void everyProtocolInverts(Setup setup) {
    setup.run(
        mpc -> {
          assertRelative(secret(mpc, SWAP).inverse(), SWAP_INVERSE, 1e-6);
          return true;
        });
  }
}
