package io.crypten4j.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AttentionCostTest {
  private static final int FEATURES = 16;
  private static final Tensor INPUT = Tensor.randn(Shape.of(4, FEATURES), new Random(2));

  private static MultiheadAttention layer() {
    return new MultiheadAttention(FEATURES, 2, new Random(1));
  }

  private static Tensor attend(MultiheadAttention layer, Tensor x, boolean cross) {
    return cross ? layer.forward(x, x, x, AttentionMask.none()) : layer.forward(x);
  }

  private static long bytesOfCall(Session mpc, MultiheadAttention layer, boolean cross) {
    Tensor x = Tensor.secret(mpc.party(1), INPUT::plain);
    Cost before = mpc.cost();
    attend(layer, x, cross).reveal();
    return mpc.cost().since(before).bytes();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyTheFirstCallOpensTheWeights(boolean cross) {
    Session.local(
        List.of("a", "b"),
        mpc -> {
          MultiheadAttention layer = layer();
          layer.secret(mpc.party(0));
          assertThat(List.of(bytesOfCall(mpc, layer, cross), bytesOfCall(mpc, layer, cross)))
              .containsExactly(cross ? 152_464L : 140_176L, 53_264L);
        });
  }

  @Test
  void keptSlicesPassGradientsAtEachCallAndFollowAStep() {
    double[] expected = trained(layer(), INPUT);
    Session.local(
        List.of("a", "b"),
        mpc -> {
          MultiheadAttention layer = layer();
          layer.secret(mpc.party(0));
          assertThat(trained(layer, Tensor.secret(mpc.party(1), INPUT::plain)))
              .containsExactly(expected, within(0.005));
        });
  }

  /** The output after a step on the gradients of two calls. */
  private static double[] trained(MultiheadAttention layer, Tensor x) {
    List<Parameter> projections = List.of(layer.parameters().get(0));
    for (int call = 0; call < 2; call++) {
      attend(layer, x, true).square().mean().backward();
    }
    Sgd.of(projections, 0.5).step();
    return attend(layer, x, true).reveal().toDoubles();
  }
}
