package io.crypten4j.federated.split;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.nn.AbstractLayer;
import io.crypten4j.nn.Batches;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.Sgd;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Party b has columns that say nothing of a's labels, and tries to sort the rows of one batch by
 * what it is shown, holds or receives.
 */
@Tag("long")
class LabelLeakTest {
  private static final int ROWS = 512;
  private static final int INPUTS = 600;
  private static final int CUT = 4;
  private static final long ORDER = 3;

  /** A guess passes this with a probability below 1e-12, by Hoeffding's bound. */
  private static final double CHANCE = 2.0 / 3;

  private static final Tensor X = Tensor.randn(Shape.of(ROWS, INPUTS), new Random(1));
  private static final Tensor Y = balancedLabels();
  private static final Tensor BATCH =
      Batches.shuffled(Tensor.arange(ROWS), Y, ROWS, ORDER).iterator().next().x();
  private static final long[] LABELS = Y.indexSelect(0, BATCH).plain().toLongs();
  private static final double[][] ROWS_OF_B =
      rows(X.indexSelect(0, BATCH).plain().toDoubles(), INPUTS);

  /** A linear layer, and zeros that are added to its output and so get each row's gradient. */
  private static final class Curious extends AbstractLayer {
    final Linear linear = child("linear", new Linear(INPUTS, CUT, new Random(2)));
    final Parameter tap = parameter("tap", Tensor.zeros(ROWS, CUT));

    @Override
    public Tensor forward(Tensor input) {
      return linear.forward(input).add(tap.get());
    }
  }

  private final Map<String, double[][]> seen = new ConcurrentHashMap<>();

  @Test
  void revealedGradientsGiveTheLabelsAwayAndSoDoesTheChangeInWeights() {
    Recording.run(
        mpc -> {
          Party b = mpc.party("b");
          Curious own = new Curious();
          Tensor before = own.linear.weight().get();
          train(mpc, builder(mpc).lowerRevealingGradient(columns(b, X), () -> own), done -> {});
          if (b.isSelf()) {
            seen.put("gradient", rows(own.tap.grad().orElseThrow().plain().toDoubles(), CUT));
            seen.put("weights", solve(own.linear.weight().get().sub(before).plain().toDoubles()));
          }
        });
    assertThat(seen).hasSize(2);
    seen.forEach((what, rows) -> assertThat(successes(rows)).as(what).allMatch(s -> s > 0.95));
  }

  @Test
  void secretLayersLeaveEveryAttackAtChance() {
    Recording recording =
        Recording.run(
            mpc -> {
              Party b = mpc.party("b");
              Curious joint = new Curious();
              joint.secret(b);
              long[] before = ownShare(mpc, joint.linear.weight().get());
              train(mpc, builder(mpc).lower(columns(b, X), () -> joint), done -> {});
              long[] after = ownShare(mpc, joint.linear.weight().get());
              long[] ofRows = ownShare(mpc, joint.tap.grad().orElseThrow());
              long[] ofWeight = ownShare(mpc, joint.linear.weight().grad().orElseThrow());
              if (b.isSelf()) {
                seen.put("gradient", rows(reals(ofRows), CUT));
                seen.put("weight's gradient", solve(reals(ofWeight)));
                seen.put("weights", solve(reals(sum(after, -1, before))));
              }
            });
    assertThat(recording.reveals()).containsOnly("reveal [2]");
    assertThat(seen).hasSize(3);
    seen.forEach((what, rows) -> assertThat(successes(rows)).as(what).allMatch(s -> s < CHANCE));
    List<Double> onTheWire = successesOnTheWire(recording);
    // So few tries pass by luck less than once in a million runs.
    assertThat(onTheWire.size()).isBetween(1_000, 1_000_000);
    assertThat(Collections.max(onTheWire)).isLessThan(CHANCE);
  }

  @Test
  void theAttackOnTheWireNoticesAnErrorThatIsOpened() {
    Recording recording =
        Recording.run(
            mpc ->
                train(
                    mpc,
                    builder(mpc)
                        .frozenLower(columns(mpc.party("b"), X), Curious::new)
                        .loss(
                            (outputs, y) -> {
                              outputs.softmax(1).slice(1, 1, 2).sub(y.unsqueeze(1)).reveal();
                              return outputs.crossEntropy(y);
                            }),
                    done -> {}));
    assertThat(Collections.max(successesOnTheWire(recording))).isGreaterThan(0.95);
  }

  @Test
  void secretLayersGiveTheLabelsAwayOnceTheyAreRevealed() {
    Recording.run(
        mpc -> {
          Party b = mpc.party("b");
          Tensor before = new Curious().linear.weight().get();
          train(
              mpc,
              builder(mpc).lower(columns(b, X), Curious::new),
              done ->
                  done.secretLower(b)
                      .revealTo(b)
                      .map(state -> state.get("linear.weight").sub(before).plain().toDoubles())
                      .ifPresent(change -> seen.put("weights", solve(change))));
        });
    assertThat(successes(seen.get("weights"))).allMatch(s -> s > 0.9);
  }

  private static SplitLearner.Builder builder(Session mpc) {
    return SplitLearner.builder()
        .labels(columns(mpc.party("a"), Y))
        .upper(mpc.party("a"), LabelLeakTest::upper)
        .optimizer(parameters -> Sgd.of(parameters, 4))
        .batchSize(ROWS)
        .seed(ORDER);
  }

  /** It favours one class, as a model does when the other is rare. */
  private static Layer upper() {
    Linear last = new Linear(CUT, 2, new Random(3));
    last.bias().orElseThrow().set(Tensor.of(1.0, -1.0));
    return Sequential.of(x -> x.mul(0.5).tanh(), last);
  }

  private static void train(Session mpc, SplitLearner.Builder plan, Consumer<SplitLearner> then) {
    SplitLearner learner = plan.build();
    try (LearnerExecutor executor = new LearnerExecutor(mpc, learner)) {
      assertThat(executor.execute("train")).hasToString("OK {batches=1.0}");
      then.accept(learner);
    }
  }

  private static long[] ownShare(Session mpc, Tensor secret) {
    Cell share = AdditiveShare.of(((Secret) Value.of(secret)).limbs().high().flat()).share();
    mpc.sync();
    return share.words().clone();
  }

  /** All that b receives, and the sums with its own messages, which are the opened values. */
  private static List<long[]> viewsOfB(Recording recording) {
    List<long[]> views = new ArrayList<>(recording.words("dealer", "b"));
    Map<Integer, List<long[]>> sent = byLength(recording.words("b", "a"));
    byLength(recording.words("a", "b"))
        .forEach(
            (length, received) -> {
              views.addAll(received);
              List<long[]> own = sent.getOrDefault(length, List.of());
              // Messages that go one way only shift the pairs.
              int shift = Math.abs(received.size() - own.size());
              for (int i = 0; i < received.size(); i++) {
                for (int j = Math.max(0, i - shift); j <= i + shift && j < own.size(); j++) {
                  views.add(sum(received.get(i), 1, own.get(j)));
                }
              }
            });
    return views;
  }

  private static Map<Integer, List<long[]>> byLength(List<long[]> messages) {
    return messages.stream().collect(Collectors.groupingBy(words -> words.length));
  }

  private static List<Double> successesOnTheWire(Recording recording) {
    List<long[]> views = viewsOfB(recording);
    List<Double> successes = new ArrayList<>();
    for (long[] view : views) {
      for (int width : new int[] {1, 2, CUT}) {
        for (int at = 0; at + ROWS * width <= view.length; at += ROWS * width) {
          double[] words = reals(Arrays.copyOfRange(view, at, at + ROWS * width));
          successes.addAll(successes(rows(words, width)));
        }
      }
    }
    double[] weightLike =
        views.stream()
            .filter(view -> view.length == CUT * INPUTS)
            .flatMapToDouble(view -> Arrays.stream(reals(view)))
            .toArray();
    if (weightLike.length > 0) {
      double[][] solved = solve(weightLike);
      for (int at = 0; at < solved[0].length; at += CUT) {
        int from = at;
        successes.addAll(
            successes(
                Arrays.stream(solved)
                    .map(row -> Arrays.copyOfRange(row, from, from + CUT))
                    .toArray(double[][]::new)));
      }
    }
    return successes;
  }

  private static List<Double> successes(double[][] rows) {
    return Stream.of(LabelAttack.values()).map(attack -> attack.success(rows, LABELS)).toList();
  }

  private static double[][] solve(double[] changeInWeights) {
    return LabelAttack.solve(rows(changeInWeights, INPUTS), ROWS_OF_B);
  }

  private static long[] sum(long[] a, long factor, long[] b) {
    return IntStream.range(0, a.length).mapToLong(i -> a[i] + factor * b[i]).toArray();
  }

  private static double[] reals(long[] words) {
    return LongStream.of(words).asDoubleStream().toArray();
  }

  private static double[][] rows(double[] values, int width) {
    return IntStream.range(0, values.length / width)
        .mapToObj(row -> Arrays.copyOfRange(values, row * width, (row + 1) * width))
        .toArray(double[][]::new);
  }

  private static Columns columns(Party owner, Tensor values) {
    return Columns.of(owner, values::plain, values::plain);
  }

  private static Tensor balancedLabels() {
    List<Long> labels = new ArrayList<>(LongStream.range(0, ROWS).map(i -> i % 2).boxed().toList());
    Collections.shuffle(labels, new Random(4));
    return Tensor.of(PlainTensor.ofLongs(labels.stream().mapToLong(Long::longValue).toArray()));
  }
}
