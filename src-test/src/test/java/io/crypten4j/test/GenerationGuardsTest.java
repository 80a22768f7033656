package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Unrounded;
import io.crypten4j.nn.onnx.GenerationOptions;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.PrivateGeneration;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Generation gives no wrong token silently, and its pace does not show the text's end. */
class GenerationGuardsTest {
  private static final Setup PAIR = new Setup(Protocol.DEALER, 2, Setup.Transport.MEMORY);

  @TempDir Path folder;

  private static Optional<long[]> generate(
      Session mpc, Path file, GenerationOptions options, LongConsumer listener) {
    OnnxModel model = OnnxModel.secretFrom(mpc.party(1), () -> OnnxModel.read(file));
    return PrivateGeneration.runAndReveal(
        model, mpc.party(0), () -> new long[] {0}, options, listener);
  }

  private long[] firstToken(Setup setup, OnnxGraph graph) {
    Path file = graph.write(folder);
    return setup
        .run(
            mpc -> {
              try {
                return generate(mpc, file, GenerationOptions.tokens(1), token -> {})
                    .orElseGet(() -> new long[0]);
              } catch (OverflowException e) {
                return new long[0];
              }
            })
        .get(0);
  }

  /** The first token's score is the square, and its logits are that score and 1. */
  private static OnnxGraph scoring(double size) {
    return GenerationTest.cached(
            Tensor.of(size, 0, 0, 0).reshape(2, 2),
            "keys Transpose present perm=0,2,1",
            "scores MatMul rows keys",
            "first Mul scores mask",
            "logits Add first bias")
        .reals("mask", Tensor.of(1, 0))
        .reals("bias", Tensor.of(0, 1));
  }

  /** A square of 2^32 wraps around to zero, which no test of its size can tell. */
  @Test
  void aProductWithTheCacheThatWrapsAroundIsAnError() {
    assertThat(firstToken(PAIR, scoring(0x1p16))).isEmpty();
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("io.crypten4j.test.ShallowFormsTest#setups")
  void aProductWithTheCacheHasTheOrdinaryRange(Setup setup) {
    assertThat(firstToken(setup, scoring(30_000))).containsExactly(0);
    assertThat(firstToken(setup, scoring(0x1p16))).isEmpty();
  }

  /**
   * The ordinary test of so many results never sees a multiple of 2^32. Their number squared would
   * pass the limit on sizes.
   */
  @ParameterizedTest
  @ValueSource(strings = {"logits MatMul flat weights", "logits Gemm flat weights"})
  void soIsOneAmongManyWithWeights(String product) {
    Tensor table = Tensor.full(Shape.of(17_000, 1), 0x1p16);
    Tensor weights = Tensor.arange(17_000).eq(7).mul(65_536.0).unsqueeze(0);
    OnnxGraph graph =
        GenerationTest.cached(table, "flat Flatten rows", product).reals("weights", weights);
    assertThat(firstToken(PAIR, graph)).isEmpty();
  }

  /** The two that wrap would cancel in a plain sum. */
  @Test
  void soAreUnroundedProductsOfElements() {
    PAIR.run(
        mpc -> {
          Value x = Value.of(Tensor.secret(mpc.party(0), Tensor.of(0x1p16, -0x1p16, 3)::plain));
          Value y = Value.of(Tensor.secret(mpc.party(1), Tensor.of(0x1p16, 0x1p16, 5)::plain));
          assertThatThrownBy(Tensor.of(Unrounded.round(Unrounded.mul(x, y)))::reveal)
              .isInstanceOf(OverflowException.class);
          return true;
        });
  }

  private Path counting() {
    return GenerationTest.cached(Tensor.eye(4).roll(1, 1), "logits Identity rows").write(folder);
  }

  /** The listener is stuck on its first token until the other party has finished. */
  @Test
  void noStepWaitsForTheListener() {
    Path file = counting();
    CompletableFuture<Boolean> finished = new CompletableFuture<>();
    List<Long> heard = new ArrayList<>();
    PAIR.run(
        mpc -> {
          generate(
                  mpc,
                  file,
                  GenerationOptions.tokens(6).withStopTokens(3),
                  token -> {
                    finished.orTimeout(1, TimeUnit.MINUTES).join();
                    heard.add(token);
                  })
              .ifPresentOrElse(
                  text -> assertThat(heard).containsExactly(1L, 2L, 3L),
                  () -> finished.complete(true));
          return true;
        });
    assertThat(heard).hasSize(3);
  }

  @Test
  void aListenersErrorComesAfterTheLastStep() {
    Path file = counting();
    List<Long> heard = new ArrayList<>();
    RuntimeException failure = new IllegalStateException("the screen is gone");
    LongConsumer failing =
        token -> {
          heard.add(token);
          throw failure;
        };
    List<Long> rounds =
        PAIR.run(
            mpc -> {
              Throwable thrown =
                  catchThrowable(() -> generate(mpc, file, GenerationOptions.tokens(4), failing));
              assertThat(thrown).isSameAs(mpc.party(0).isSelf() ? failure : null);
              return mpc.cost().rounds();
            });
    assertThat(rounds.get(0)).isEqualTo(rounds.get(1));
    assertThat(heard).containsExactly(1L);
  }
}
