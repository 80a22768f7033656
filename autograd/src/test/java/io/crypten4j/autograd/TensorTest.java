package io.crypten4j.autograd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class TensorTest {
  @Test
  void randomTensorsFollowTheirGeneratorAndTheirLaw() {
    Shape shape = Shape.of(100, 100);
    Tensor uniform = Tensor.rand(shape, new Random(1));
    assertThat(uniform.plain().toDoubles()).isEqualTo(new Random(1).doubles(10_000).toArray());
    Tensor normal = Tensor.randn(shape, new Random(1));
    assertThat(normal.shape()).isEqualTo(shape);
    assertThat(normal.mean().item()).isCloseTo(0, within(0.05));
    assertThat(normal.std().item()).isCloseTo(1, within(0.05));
    assertThat(Tensor.rand(2, 3).plain()).isNotEqualTo(Tensor.rand(2, 3).plain());
    assertThat(Tensor.randn(2, 3).shape()).isEqualTo(Shape.of(2, 3));
  }

  @Test
  void aSecretComesFromEitherKindOfSupplierAtItsOwnerOnly() {
    AtomicInteger calls = new AtomicInteger();
    Session.local(
        List.of("a", "b"),
        mpc -> {
          Party a = mpc.party("a");
          Tensor x = Tensor.secret(a, () -> Tensor.ones(2).mul(calls.incrementAndGet()));
          Tensor y = Tensor.secret(a, () -> PlainTensor.of(10, 20));
          Tensor z = Tensor.secret(a, Shape.of(2), DType.INT, () -> Tensor.arange(2));
          assertThat(x.isSecret() && z.isSecret()).isTrue();
          assertThat(x.add(y).add(z).revealText()).isEqualTo("[11.0000, 22.0000]");
          assertThatThrownBy(() -> x.sum().item()).hasMessageContaining("reveal()");
        });
    assertThat(calls).hasValue(1);
  }

  @Test
  void textShowsNestedRowsOfEachType() {
    assertThat(Tensor.scalar(-1.5).revealText()).isEqualTo("-1.5000");
    assertThat(Tensor.of(0, 2e-7, Double.NaN).revealText()).isEqualTo("[0.0000, 2.0000e-07, NaN]");
    assertThat(Tensor.arange(2).gt(0).revealText()).isEqualTo("[false, true]");
    assertThat(Tensor.ofLongs(Long.MAX_VALUE).revealText()).isEqualTo("[9223372036854775807]");
    assertThat(Tensor.zeros(3, 0).revealText()).isEqualTo("[]");
    assertThat(Tensor.arange(8).reshape(2, 2, 2).revealText())
        .isEqualTo("[[[0, 1],\n  [2, 3]],\n\n [[4, 5],\n  [6, 7]]]");
  }

  @Test
  void textOfALargeTensorShowsItsEnds() {
    assertThat(Tensor.arange(2000).reshape(2, -1).revealText())
        .isEqualTo("[[0, 1, 2, ..., 997, 998, 999],\n [1000, 1001, 1002, ..., 1997, 1998, 1999]]");
  }
}
