package io.crypten4j.autograd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.core.Cost;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackwardTest {
  private static double[] grad(Tensor leaf) {
    return leaf.grad().orElseThrow().reveal().toDoubles();
  }

  @Test
  void gradientsAddUpOverUsesAndOverPasses() {
    Tensor x = Tensor.of(1, 2).withGrad();
    x.mul(x).add(x).sum().backward();
    assertThat(grad(x)).containsExactly(3, 5);
    x.sum().backward();
    assertThat(grad(x)).containsExactly(4, 6);
  }

  @Test
  void noGradAndDetachCutTheGraph() {
    Tensor x = Tensor.of(3.0).withGrad();
    assertThat(Tensor.noGrad(() -> x.mul(2)).requiresGrad()).isFalse();
    x.mul(x.detach()).sum().backward();
    assertThat(grad(x)).containsExactly(3);
  }

  @Test
  void aFreedGraphSaysSo() {
    Tensor x = Tensor.scalar(3).withGrad();
    Tensor y = x.square();
    y.backwardRetainingGraph();
    y.backward();
    assertThat(grad(x)).containsExactly(12);
    assertThatThrownBy(y::backward).hasMessageContaining("freed");
  }

  @Test
  void aSecretGraphMayBeVeryDeep() {
    Session.local(
        List.of("a", "b"),
        mpc -> {
          Tensor x = Tensor.secret(mpc.party(0), () -> PlainTensor.scalar(2)).withGrad();
          Tensor y = x;
          for (int i = 0; i < 100_000; i++) {
            y = y.add(x);
          }
          y.mul(x).backward();
          assertThat(grad(x)).containsExactly(400_004);
        });
  }

  @Test
  void onlyTheGradientsAskedForAreComputed() {
    Session.local(
        List.of("a", "b"),
        mpc -> {
          Tensor x = Tensor.secret(mpc.party(0), () -> PlainTensor.of(2.0)).withGrad();
          Tensor w = Tensor.secret(mpc.party(1), () -> PlainTensor.of(5.0)).withGrad();
          Tensor y = x.add(w.log()).sum();
          Cost before = mpc.cost();
          Tensor gradient = y.gradients(x).get(0);
          assertThat(mpc.cost().since(before).bytes()).isZero();
          assertThat(gradient.reveal().item()).isEqualTo(1);
          assertThat(w.grad()).isEmpty();
        });
  }
}
