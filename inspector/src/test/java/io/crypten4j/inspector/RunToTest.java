package io.crypten4j.inspector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.spi.tensor.Probe;
import io.crypten4j.inspector.PageModels.Link;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.Sgd;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class RunToTest {
  private static final Tensor INPUT = Tensor.of(new double[][] {{1, 2}, {-3, 4}});

  @TempDir Path folder;

  private Consumer<Party> model() throws IOException {
    return PageModels.chain(
        folder,
        List.of(
            Link.times("/Block/Mul", 2.0, 3.0),
            Link.of("/Block/Skip", "Identity"),
            Link.of("/Block/Relu", "Relu"),
            Link.of("/head/Neg", "Neg")),
        INPUT);
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(2);
    }
  }

  private static Controls.State runTo(Supplier<Controls> controls, String name)
      throws InterruptedException {
    controls.get().runTo(new Target(name));
    await(() -> controls.get().state().status() != Controls.Status.RUNNING);
    return controls.get().state();
  }

  private static void awaitNames(Controls controls) throws InterruptedException {
    await(() -> !controls.names().containing("").isEmpty());
  }

  @Test
  void aModelsNamesAreKnownBeforeItRunsAndAWrongOneRunsNothing() throws Exception {
    try (DebugRun run = new DebugRun("model", model())) {
      awaitNames(run.controls());
      assertThat(run.controls().names().containing(""))
          .containsExactly("Block/Mul", "Block/Relu", "head/Neg");
      assertThat(run.controls().names().containing("/bLOCK/r")).containsExactly("Block/Relu");

      assertThatThrownBy(() -> runTo(run::controls, "block/rellu"))
          .hasMessageContaining("Did you mean Block/Relu?");
      assertThat(run.controls().state().reason()).isEqualTo("Ready to start.");

      assertThat(runTo(run::controls, " /BLOCK/relu ").at().layerName()).isEqualTo("Block/Relu");
      assertThatThrownBy(() -> runTo(run::controls, "block/mul"))
          .hasMessageContaining("has already run");
      assertThat(runTo(run::controls, "NEG").at().layerName()).isEqualTo("head/Neg");
    }
  }

  @Test
  void aSearchInVainReturnsToWhereItBegan() throws Exception {
    try (DebugRun run = new DebugRun("model", model())) {
      awaitNames(run.controls());
      assertThat(runTo(run::controls, "softmax").reason())
          .isEqualTo("Nothing called 'softmax' came up. The run is back where it was.");
      assertThatThrownBy(() -> runTo(run::controls, "softmax"))
          .hasMessageContaining("No layer or operation");

      RecordedOperation before = runTo(run::controls, "relu").at();
      assertThatThrownBy(() -> runTo(run::controls, "nowhere")).hasMessageContaining("again");
      Controls.State back = runTo(run::controls, "Nowhere");

      assertThat(back.status()).isEqualTo(Controls.Status.PAUSED);
      assertThat(back.at()).isNotSameAs(before);
      assertThat(back.at().index()).isEqualTo(before.index());
      assertThat(runTo(run::controls, "head").at().layerName()).isEqualTo("head/Neg");
    }
  }

  @Test
  void everyOfferedLayerIsReachedAndAnUnlikelyNameCostsOneTrainingStep() throws Exception {
    Consumer<Party> training =
        owner -> {
          Layer model =
              Sequential.of(new Linear(2, 3), Sequential.of(Tensor::relu, new Linear(3, 1)))
                  .secret(owner);
          Optimizer sgd = Sgd.of(model.parameters(), 0.01);
          for (int step = 0; step < 3; step++) {
            model.forward(Tensor.secret(owner, INPUT::plain)).sum().backward();
            sgd.step();
          }
        };
    try (DebugRun run = new DebugRun("training", training)) {
      awaitNames(run.controls());
      assertThat(run.controls().names().containing(""))
          .containsExactly("0 Linear", "1", "1/0", "1/1 Linear");
      assertThat(runTo(run::controls, "0 linear").at().layerName()).isEqualTo("0 Linear");
      assertThat(runTo(run::controls, "1/0").at().layerName()).isEqualTo("1/0 relu");
      assertThat(runTo(run::controls, "1/1 linear").at().layerName()).isEqualTo("1/1 Linear");

      assertThat(runTo(run::controls, "softmax").reason())
          .startsWith("Nothing called 'softmax' came up in training step 1.");
      assertThat(runTo(run::controls, "softmax").reason()).endsWith("back where it was.");
    }
  }

  @Test
  void aRunThatCannotBeRepeatedPausesBeforeItEnds() throws Exception {
    Controls controls = new Controls(false);
    CompletableFuture<Void> ended =
        CompletableFuture.runAsync(
            () ->
                Session.local(
                    Recorded.PARTIES,
                    Recorded.SIMULATE,
                    mpc -> {
                      Probe.attach(
                          mpc, new RecordedRun(mpc, controls, InspectorOptions.defaults()));
                      Recorded.secret(mpc, 1).neg().reveal();
                      Recorded.secret(mpc, 2).relu().reveal();
                    }),
            task -> new Thread(task).start());

    assertThat(runTo(() -> controls, "typo").reason()).contains("before this reveal");
    assertThat(runTo(() -> controls, "typo").reason()).contains("about to end");
    assertThat(ended).isNotDone();
    controls.runOn();
    ended.join();
  }
}
