package io.crypten4j.federated.split;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.Batch;
import io.crypten4j.nn.BatchNorm;
import io.crypten4j.nn.Batches;
import io.crypten4j.nn.Embedding;
import io.crypten4j.nn.Flatten;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.Sgd;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("long")
class SecretLowerTest {
  private static final Tensor X = Tensor.randn(Shape.of(20, 5), new Random(1));
  private static final Tensor OF_A = X.slice(1, 0, 2);
  private static final Tensor OF_B = X.slice(1, 2, 5);
  private static final Tensor Y = X.slice(1, 1, 4).argmax(1);

  private static Layer linear(int in, int out) {
    return new Linear(in, out, new Random(10L * in + out));
  }

  private static Layer frozen() {
    return Sequential.of(linear(3, 6), Tensor::tanh);
  }

  private static Layer upper() {
    return Sequential.of(Tensor::tanh, linear(8, 3));
  }

  private static Columns columns(Party owner, Tensor values) {
    return Columns.of(owner, values::plain, values::plain);
  }

  /** All but the lower layers of b. */
  private static SplitLearner.Builder builder(Session mpc) {
    Party a = mpc.party("a");
    return SplitLearner.builder()
        .lower(columns(a, OF_A), () -> linear(2, 4))
        .labels(columns(a, Y))
        .upper(a, SecretLowerTest::upper)
        .optimizer(parameters -> Sgd.of(parameters, 0.3, 0.5))
        .batchSize(8)
        .seed(5)
        .revealAccuracy();
  }

  private static double[] weights(Layer layer) {
    return layer.parameters().get(0).get().reveal().toDoubles();
  }

  @Test
  void isRefusedWherePartiesMayCheat() {
    Settings settings = Settings.defaults().withProtocol(Protocol.SPDZ2K);
    assertThatThrownBy(
            () -> Session.local(List.of("a", "c", "b"), settings, mpc -> builder(mpc).build()))
        .hasMessageStartingWith("spdz2k cannot protect split learning");
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SPDZ2K")
  void trainsValidatesAndPredictsAsInOnePlace(Protocol protocol) {
    Layer ofA = linear(2, 4);
    Layer ofB = linear(6, 4);
    Layer top = upper();
    Layer whole =
        x ->
            top.forward(
                Tensor.cat(
                    1,
                    ofA.forward(x.slice(1, 0, 2)),
                    ofB.forward(frozen().forward(x.slice(1, 2, 5)))));
    Optimizer sgd =
        Sgd.of(Stream.of(ofA, ofB, top).flatMap(l -> l.parameters().stream()).toList(), 0.3, 0.5);
    for (Batch batch : Batches.shuffled(X, Y, 8, 5)) {
      sgd.zeroGrad();
      whole.forward(batch.x()).crossEntropy(batch.y()).backward();
      sgd.step();
    }
    Tensor outputs = whole.forward(X);
    double accuracy = outputs.argmax(1).eq(Y).sum().plain().item() / 20;
    Session.local(
        protocol == Protocol.TWO_PARTY ? List.of("a", "b") : List.of("a", "c", "b"),
        Settings.defaults().withProtocol(protocol),
        mpc -> {
          Party a = mpc.party("a");
          Party b = mpc.party("b");
          SplitLearner learner =
              builder(mpc)
                  .lower(columns(b, OF_B), SecretLowerTest::frozen, () -> linear(6, 4))
                  .build();
          try (LearnerExecutor executor = new LearnerExecutor(mpc, learner)) {
            assertThat(executor.execute("train")).hasToString("OK {batches=3.0}");
            assertThat(executor.execute("validate").metrics()).containsEntry("accuracy", accuracy);
            Tensor predicted = learner.predict(Map.of(a, OF_A::plain, b, OF_B::plain));
            assertThat(predicted.isSecret()).isTrue();
            assertThat(predicted.reveal().toDoubles())
                .containsExactly(outputs.plain().toDoubles(), within(3e-3));
            assertThat(learner.secretLower(b).parameters()).allMatch(p -> p.get().isSecret());
            assertThat(weights(learner.secretLower(a))).containsExactly(weights(ofA), within(1e-3));
            assertThat(weights(learner.secretLower(b))).containsExactly(weights(ofB), within(1e-3));
            learner.lower(b).use(plain -> assertThat(weights(plain)).isEqualTo(weights(frozen())));
            assertThatThrownBy(() -> learner.lower(a)).hasMessageContaining("use secretLower");
          }
        });
  }

  /** A cut of one number loses the label unless the layer below it finds the right column. */
  @Test
  void lowerLayersThatLearnBeatFrozenOnes() {
    Tensor x = Tensor.randn(Shape.of(512, 16), new Random(2));
    Tensor y = x.slice(1, 0, 1).flatten().gt(0).to(DType.INT);
    Function<Boolean, Double> accuracy =
        learns ->
            Session.localResults(
                    List.of("a", "b"),
                    mpc -> {
                      Columns ofB = halves(mpc.party("b"), x);
                      Supplier<Layer> layers = () -> linear(16, 1);
                      SplitLearner.Builder builder =
                          SplitLearner.builder()
                              .labels(halves(mpc.party("a"), y))
                              .upper(mpc.party("a"), () -> linear(1, 2))
                              .optimizer(parameters -> Sgd.of(parameters, 0.5))
                              .batchSize(32)
                              .seed(1)
                              .revealAccuracy();
                      SplitLearner learner =
                          (learns ? builder.lower(ofB, layers) : builder.frozenLower(ofB, layers))
                              .build();
                      try (LearnerExecutor executor = new LearnerExecutor(mpc, learner)) {
                        executor.execute("train");
                        executor.execute("train");
                        return executor.execute("validate").metrics().get("accuracy");
                      }
                    })
                .get("a");
    assertThat(accuracy.apply(true)).isGreaterThan(0.88);
    assertThat(accuracy.apply(false)).isLessThan(0.7);
  }

  private static Columns halves(Party owner, Tensor values) {
    return Columns.of(owner, values.slice(0, 0, 256)::plain, values.slice(0, 256, 512)::plain);
  }

  @Test
  void everyPartyMustAgreeToRevealAGradient() {
    Recording recording =
        Recording.run(
            mpc -> {
              Columns ofB = columns(mpc.party("b"), OF_B);
              SplitLearner learner =
                  (mpc.party("b").isSelf()
                          ? builder(mpc).lowerRevealingGradient(ofB, () -> linear(3, 4))
                          : builder(mpc).lower(ofB, () -> linear(3, 4)))
                      .build();
              assertFails(
                  mpc, learner, "labels to b, so all parties must give it, and [a] did not");
              assertThat(mpc.party("a").run(() -> "usable").revealText(s -> s)).isEqualTo("usable");
            });
    assertThat(recording.reveals()).containsOnly("reveal [2]");
  }

  @Test
  void nobodyLearnsWhetherRowsActivationsOrLabelsAreSmall() {
    List<List<Integer>> sizes =
        Stream.of(X.round(), X, X.mul(1e-4), X.mul(Tensor.of(1, 1e-4, 1, 1e-4, 1)))
            .map(
                x ->
                    Recording.run(
                        mpc -> {
                          Party a = mpc.party("a");
                          SplitLearner learner =
                              SplitLearner.builder()
                                  .lower(columns(a, x.slice(1, 0, 2)), () -> linear(2, 4))
                                  .frozenLower(
                                      columns(mpc.party("b"), x.slice(1, 1, 5)), () -> in -> in)
                                  .labels(columns(a, x.slice(1, 0, 3)))
                                  .upper(a, () -> linear(8, 3))
                                  .loss(Tensor::mseLoss)
                                  .optimizer(parameters -> Sgd.of(parameters, 0.1))
                                  .build();
                          assertThat(new LearnerExecutor(mpc, learner).execute("train").code())
                              .isEqualTo(ReturnCode.OK);
                        }))
            .peek(sent -> assertThat(sent.text().matches("(?s).*(SMALL|ACTIVE).*")).isFalse())
            .map(sent -> sent.words("dealer", "b").stream().map(words -> words.length).toList())
            .toList();
    assertThat(sizes).containsOnly(sizes.get(0));
  }

  @Test
  void smallColumnsKeepTheirDigitsAndIntegersStayIntegers() {
    Tensor small = OF_A.mul(1e-5);
    Tensor ids = Y.unsqueeze(1);
    Supplier<Layer> magnify =
        () -> {
          Linear layer = new Linear(2, 4, new Random(1));
          layer.weight().set(layer.weight().get().detach().mul(1e5));
          return layer;
        };
    Supplier<Layer> embed = () -> Sequential.of(new Embedding(3, 4, new Random(1)), new Flatten());
    Tensor expected = Tensor.cat(1, magnify.get().forward(small), embed.get().forward(ids));
    Session.local(
        List.of("a", "b"),
        mpc -> {
          Party a = mpc.party("a");
          Party b = mpc.party("b");
          SplitLearner learner =
              SplitLearner.builder()
                  .lower(columns(a, small), magnify)
                  .lower(columns(b, ids), embed)
                  .labels(columns(a, Y.to(DType.REAL)))
                  .upper(a, () -> x -> x)
                  .optimizer(parameters -> Sgd.of(parameters, 0))
                  .build();
          assertThat(new LearnerExecutor(mpc, learner).execute("train").code())
              .isEqualTo(ReturnCode.OK);
          assertThat(learner.predict(Map.of(a, small::plain, b, ids::plain)).reveal().toDoubles())
              .containsExactly(expected.plain().toDoubles(), within(1e-3));
        });
  }

  @Test
  void anAbortKeepsTheFinishedStepsAndAFailureAtAnOwnerChangesNothing() {
    AtomicInteger batches = new AtomicInteger();
    Session.local(
        List.of("a", "b"),
        mpc -> {
          Party a = mpc.party("a");
          LearnerExecutor[] executor = new LearnerExecutor[1];
          Layer trouble =
              x -> {
                int batch = batches.incrementAndGet();
                if (batch == 1) {
                  executor[0].abort();
                } else if (batch == 2) {
                  throw new IllegalStateException("row 7 has gout");
                }
                return x;
              };
          SplitLearner learner =
              SplitLearner.builder()
                  .lower(columns(a, OF_A), () -> Sequential.of(linear(2, 4), new BatchNorm(4)))
                  .lower(columns(mpc.party("b"), OF_B), () -> trouble, () -> linear(3, 4))
                  .labels(columns(a, Y))
                  .upper(a, SecretLowerTest::upper)
                  .optimizer(parameters -> Sgd.of(parameters, 0.3))
                  .batchSize(8)
                  .build();
          executor[0] = new LearnerExecutor(mpc, learner);
          Supplier<List<PlainTensor>> state =
              () -> learner.secretLower(a).state().values().stream().map(Tensor::reveal).toList();
          assertThat(executor[0].execute("train").code()).isEqualTo(ReturnCode.ABORTED);
          assertThat(weights(learner.secretLower(a))).isNotEqualTo(weights(linear(2, 4)));
          List<PlainTensor> before = state.get();
          assertThat(executor[0].execute("train").code()).isEqualTo(ReturnCode.FAILED);
          assertThat(state.get()).isEqualTo(before);
          assertThat(executor[0].execute("train").code()).isEqualTo(ReturnCode.OK);
        });
  }

  @Test
  void refusesLayersAndRowsThatDoNotFit() {
    Session.local(
        List.of("a", "b"),
        mpc -> {
          Party a = mpc.party("a");
          Party b = mpc.party("b");
          assertFails(
              mpc, builder(mpc).lower(columns(b, OF_B), () -> x -> x).build(), "nothing to train");
          double[] gap = OF_B.plain().toDoubles();
          gap[17 * 3 + 1] = Double.NaN;
          assertFails(
              mpc,
              builder(mpc)
                  .lower(columns(b, Tensor.of(gap, OF_B.shape())), () -> linear(3, 4))
                  .build(),
              b.isSelf() ? "NaN at index [17, 1]" : "b could");
          SplitLearner learner =
              builder(mpc).frozenLower(columns(b, OF_B), () -> linear(3, 4)).build();
          assertThatThrownBy(() -> learner.predict(Map.of())).hasMessageContaining("no model yet");
          learner.makeModel();
          assertThatThrownBy(() -> learner.secretLower(b)).hasMessageContaining("only plain");
          assertThatThrownBy(() -> learner.predict(Map.of(a, OF_A::plain)))
              .hasMessage("predict needs the columns of exactly [a, b]");
          assertThatThrownBy(
                  () -> learner.predict(Map.of(a, OF_A::plain, b, OF_B.slice(0, 0, 3)::plain)))
              .hasMessageStartingWith("[a, b] have [20, 3] rows");
        });
  }

  private static void assertFails(Session mpc, Learner learner, String message) {
    try (LearnerExecutor executor = new LearnerExecutor(mpc, learner)) {
      assertThat(executor.execute("train").failure().orElseThrow()).hasMessageContaining(message);
    }
  }
}
