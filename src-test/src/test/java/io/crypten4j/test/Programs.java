package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;

/** Short ways to run a tensor program in this JVM. */
final class Programs {
  private Programs() {}

  /** The first party's result. */
  static <T> T run(int parties, Settings settings, Function<Session, T> program) {
    List<String> names = IntStream.range(0, parties).mapToObj(rank -> "party" + rank).toList();
    return Session.localResults(names, settings, program).get(names.get(0));
  }

  static void run(int parties, int bits, Consumer<Session> program) {
    run(
        parties,
        Settings.defaults().withFractionalBits(bits),
        mpc -> {
          program.accept(mpc);
          return true;
        });
  }

  static void run(Consumer<Session> program) {
    run(2, 16, program);
  }

  static void simulate(Consumer<Session> program) {
    Session.local(List.of("a", "b"), Settings.defaults().withProtocol(Protocol.SIMULATE), program);
  }

  static Tensor secret(Session mpc, double... values) {
    return secret(mpc, Tensor.of(values));
  }

  static Tensor secret(Session mpc, Tensor plain) {
    return Tensor.secret(mpc.party(0), plain::plain);
  }

  static Tensor secretLongs(Session mpc, long... values) {
    return secret(mpc, Tensor.ofLongs(values));
  }

  /** Within the error that functions may have at 16 fractional bits. */
  static void assertNear(Tensor actual, double... expected) {
    double[] got = actual.reveal().toDoubles();
    assertThat(got).hasSameSizeAs(expected);
    for (int i = 0; i < got.length; i++) {
      assertThat(got[i])
          .as("element %d", i)
          .isCloseTo(expected[i], within(Reference.FUNCTION.applyAsDouble(expected[i])));
    }
  }

  /** No element is off by more than this part of the largest that is expected. */
  static void assertRelative(Tensor actual, Tensor expected, double tolerance) {
    assertThat(actual.shape()).isEqualTo(expected.shape());
    assertThat(actual.reveal().toDoubles())
        .containsExactly(
            expected.plain().toDoubles(), within(tolerance * expected.abs().max().item()));
  }

  /** Seeded normal reals of a size, which fixed point cannot hold exactly. */
  static Tensor normal(long seed, double size, int... sizes) {
    return Tensor.randn(Shape.of(sizes), new Random(seed)).mul(size);
  }

  /** A function has its plain value and gradient, for a seed of the given size. */
  static void assertLikePlain(
      Session mpc, String name, UnaryOperator<Tensor> function, Tensor x, double gain) {
    Tensor plain = x.withGrad();
    Tensor shared = secret(mpc, x).withGrad();
    Tensor wanted = function.apply(plain);
    Tensor got = function.apply(shared);
    Tensor seed = Tensor.randn(wanted.shape(), new Random(99)).mul(gain);
    wanted.backward(seed);
    got.backward(seed);
    SoftAssertions.assertSoftly(
        softly -> {
          softly
              .assertThatCode(() -> assertRelative(got, wanted.detach(), 1e-3))
              .as(name)
              .doesNotThrowAnyException();
          softly
              .assertThatCode(
                  () ->
                      assertRelative(shared.grad().orElseThrow(), plain.grad().orElseThrow(), 5e-3))
              .as(name + ", gradient")
              .doesNotThrowAnyException();
        });
  }
}
