package io.crypten4j.test;

import static io.crypten4j.test.Programs.assertNear;
import static io.crypten4j.test.Programs.run;
import static io.crypten4j.test.Programs.secret;
import static io.crypten4j.test.Programs.secretLongs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import io.crypten4j.autograd.ConvOptions;
import io.crypten4j.autograd.PadMode;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lookups, rounding, padding and polynomials of secrets, and what a bad shape does. */
class TensorOperationsTest {
  private static void assertExactly(Tensor actual, double... expected) {
    assertThat(actual.reveal().toDoubles()).containsExactly(expected, within(0.0));
  }

  @Test
  void flattensLargeTensors() {
    assertThat(Tensor.zeros(1, 1, 65_536).flatten(1).shape()).isEqualTo(Shape.of(1, 65_536));
    assertThat(Tensor.zeros(8, 3, 224, 224).flatten(1).shape()).isEqualTo(Shape.of(8, 150_528));
  }

  @Test
  void aPolynomialHasItsValueAndSlope() {
    run(
        mpc -> {
          Tensor x = secret(mpc, -2, 0, 0.5, 100).withGrad();
          Tensor y = x.polynomial(1, -2, 0, 0.25);
          assertNear(y, 3, 1, 0.03125, 249801);
          assertNear(y.sum().gradients(x).get(0), 1, -2, -1.8125, 7498);
          assertNear(x.polynomial(7), 7, 7, 7, 7);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5, 64, 65, 300})
  void aSecretIndexReadsWhatAPublicOneDoes(int classes) {
    Tensor table = Tensor.arange(2 * classes).mul(1000.25).sub(7).reshape(classes, 2);
    Tensor index = Tensor.ofLongs(classes - 1, 0, classes / 2, classes / 2);
    List<BinaryOperator<Tensor>> lookups =
        List.of(
            (t, i) -> t.indexSelect(0, i),
            (t, i) -> t.t().indexSelect(1, i),
            (t, i) -> i.reshape(2, 2).embedding(t),
            (t, i) -> t.gather(0, i.reshape(2, 2)),
            (t, i) -> t.t().gather(1, i.reshape(1, 4)));
    run(
        2 + classes % 2,
        16,
        mpc -> {
          for (BinaryOperator<Tensor> lookup : lookups) {
            Tensor plain = table.withGrad();
            Tensor hidden = secret(mpc, table).withGrad();
            Tensor wanted = lookup.apply(plain, index);
            Tensor got = lookup.apply(hidden, secret(mpc, index));
            assertThat(got.shape()).isEqualTo(wanted.shape());
            assertExactly(got, wanted.plain().toDoubles());
            assertExactly(lookup.apply(table, secret(mpc, index)), wanted.plain().toDoubles());
            assertNear(
                got.sum().gradients(hidden).get(0),
                wanted.sum().gradients(plain).get(0).plain().toDoubles());
          }
          assertExactly(
              table.indexSelect(0, secretLongs(mpc, -1, classes, 1L << 32, 1L << 16)),
              new double[8]);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void roundingAndCastsAreExact(int parties) {
    run(
        parties,
        16,
        mpc -> {
          Tensor x =
              secret(
                  mpc, -2.5, -1.5, -1, -Reference.ULP, 0, 0.5, 1.5, 2.5 + Reference.ULP, 1e9 + 0.5);
          assertExactly(x.round(), -2, -2, -1, 0, 0, 0, 2, 3, 1e9);
          assertExactly(x.trunc(), -2, -1, -1, 0, 0, 0, 1, 2, 1e9);
          assertExactly(x.to(DType.INT), -2, -1, -1, 0, 0, 0, 1, 2, 1e9);
          assertExactly(x.to(DType.BOOL).to(DType.REAL), 1, 1, 1, 1, 0, 1, 1, 1, 1);
          assertExactly(secretLongs(mpc, -7, 1L << 29).to(DType.REAL).mul(0.5), -3.5, 0x1p28);
        });
  }

  @Test
  void paddingHasItsModes() {
    int[] amounts = {2, 1};
    run(
        mpc -> {
          Tensor x = secret(mpc, 1, 2, 3).withGrad();
          assertExactly(x.pad(amounts), 0, 0, 1, 2, 3, 0);
          assertExactly(x.pad(-1, 1), 2, 3, 0);
          assertExactly(x.pad(amounts, 0.5), 0.5, 0.5, 1, 2, 3, 0.5);
          assertExactly(x.pad(amounts, PadMode.REFLECT), 3, 2, 1, 2, 3, 2);
          assertExactly(x.pad(amounts, PadMode.REPLICATE), 1, 1, 1, 2, 3, 3);
          assertExactly(x.pad(amounts, PadMode.CIRCULAR), 2, 3, 1, 2, 3, 1);
          assertExactly(x.pad(amounts, PadMode.REFLECT).sum().gradients(x).get(0), 1, 3, 2);
        });
  }

  @Test
  void badShapesFailAtTheCallAndCostNothing() {
    Map<String, BinaryOperator<Tensor>> calls = new TreeMap<>();
    calls.putAll(
        Map.of(
            "add",
            Tensor::add,
            "sub",
            Tensor::sub,
            "mul",
            Tensor::mul,
            "div",
            Tensor::div,
            "matmul",
            Tensor::matmul,
            "dot",
            Tensor::dot,
            "outer",
            Tensor::outer,
            "linear",
            Tensor::linear,
            "prelu",
            Tensor::prelu));
    calls.putAll(
        Map.of(
            "lt",
            Tensor::lt,
            "le",
            Tensor::le,
            "gt",
            Tensor::gt,
            "ge",
            Tensor::ge,
            "eq",
            Tensor::eq,
            "ne",
            Tensor::ne,
            "maximum",
            Tensor::maximum,
            "minimum",
            Tensor::minimum,
            "keep",
            Tensor::keep));
    calls.putAll(
        Map.of(
            "logicalAnd",
            Tensor::logicalAnd,
            "logicalOr",
            Tensor::logicalOr,
            "logicalXor",
            Tensor::logicalXor,
            "mseLoss",
            Tensor::mseLoss,
            "l1Loss",
            Tensor::l1Loss,
            "crossEntropy",
            Tensor::crossEntropy,
            "nllLoss",
            Tensor::nllLoss,
            "binaryCrossEntropy",
            Tensor::binaryCrossEntropy));
    calls.put("where", (a, b) -> a.where(b, a));
    calls.put("maskedFill", (a, b) -> a.maskedFill(b, 0));
    calls.put("cat", (a, b) -> Tensor.cat(0, a, b));
    calls.put("stack", (a, b) -> Tensor.stack(0, a, b));
    calls.put("gather", (a, b) -> a.gather(0, b));
    calls.put("layerNorm", (a, b) -> a.layerNorm(b, null, 1e-5));
    calls.put("rmsNorm", (a, b) -> a.rmsNorm(b, 1e-5));
    calls.put("conv1d", (a, b) -> a.conv1d(b, null, ConvOptions.defaults()));
    calls.put("scaledDotProductAttention", (a, b) -> a.scaledDotProductAttention(b, b, true));
    run(
        mpc -> {
          Tensor a = secret(mpc, Tensor.ones(2, 3));
          Tensor b = secret(mpc, Tensor.ones(4, 5));
          mpc.sync();
          Cost before = mpc.cost();
          assertSoftly(
              softly ->
                  calls.forEach(
                      (name, call) ->
                          softly
                              .assertThatThrownBy(() -> call.apply(a, b))
                              .isInstanceOf(IllegalArgumentException.class)
                              .hasMessageStartingWith(name + ":")
                              .hasMessageContainingAll(
                                  a.shape().toString(), b.shape().toString())));
          Cost spent = mpc.cost().since(before);
          assertThat(List.of(spent.rounds(), spent.bytes(), spent.dealerBytes())).containsOnly(0L);
          assertExactly(a.square().sum(), 6);
        });
  }
}
