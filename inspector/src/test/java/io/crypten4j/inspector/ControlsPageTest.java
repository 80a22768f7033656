package io.crypten4j.inspector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Shape;
import io.crypten4j.inspector.PageModels.Link;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sgd;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.openqa.selenium.Keys;

/** The run's controls and the page's layout, in headless Chromium. */
@Tag("long")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ControlsPageTest {
  private static final Tensor INPUT = Tensor.of(new double[][] {{1, 2}, {-3, 4}});
  private static final String LONG = "a_rather_long_name_of_a_block_".repeat(3);

  private final Browser browser = new Browser();

  @TempDir Path folder;

  @BeforeEach
  void startBrowser() {
    browser.start();
    browser.resize(1280, 768);
  }

  @AfterAll
  void closeBrowser() {
    browser.close();
  }

  private void open(DebugRun run) {
    browser.open(run.uri());
    browser.awaitText("#headline", "Nothing has run yet");
  }

  private static Tensor secret(Party owner, double... values) {
    return Recorded.secret(owner.session(), values);
  }

  @Test
  void runToOffersNamesIgnoresCaseAndSurvivesAMiss() throws IOException {
    List<Link> links =
        List.of(
            Link.times("/Block one/Mul", 2.0, 3.0),
            Link.of("/Q&A+/Relu", "Relu"),
            Link.of("/Neg", "Neg"));
    try (DebugRun run = new DebugRun("model", PageModels.chain(folder, links, INPUT))) {
      open(run);
      browser.awaitValues("#names option", "Block one/Mul", "Q&A+/Relu", "Neg");
      browser.type("#run-to-name", "q&a+");
      browser.awaitValues("#names option", "Q&A+/Relu");
      browser.type("#run-to-name", "K O");
      browser.awaitValues("#names option", "Block one/Mul");

      browser.type("#run-to-name", "block one/mull", Keys.ENTER);
      browser.awaitText("#problem", "Did you mean Block one/Mul?");
      browser.awaitText("#headline", "Nothing has run yet");
      browser.type("#run-to-name", "BLOCK ONE/mul", Keys.ENTER);
      browser.awaitText("#selection", "Block one/Mul");

      browser.type("#run-to-name", "softmax", Keys.ENTER);
      browser.awaitText("#reason", "back where it was");
      browser.click("#step");
      browser.awaitText("#selection", "Q&A+/Relu");
    }
  }

  @Test
  void pauseHoldsTheProgramUntilItIsToldToGoOn() {
    AtomicLong done = new AtomicLong();
    AtomicBoolean enough = new AtomicBoolean();
    Consumer<Party> endless =
        owner -> {
          Tensor x = secret(owner, 1);
          while (!enough.get()) {
            x = x.neg();
            done.incrementAndGet();
            // Leaves the browser some processor time.
            LockSupport.parkNanos(1_000_000);
          }
        };
    try (DebugRun run = new DebugRun("endless", endless)) {
      open(run);
      browser.type("#run-to-name", "neg", Keys.ENTER);
      browser.awaitText("#reason", "Stopped after");
      browser.click("#continue");
      browser.awaitTexts("#status", "running");
      browser.click("#pause");
      browser.awaitTexts("#status", "paused");
      long atPause = done.get();
      // Two operations share the input, and the paused one is not yet counted.
      browser.awaitText("#details h2", "#" + (atPause + 2) + " ");

      browser.click("#step");
      browser.awaitText("#details h2", "#" + (atPause + 3) + " ");
      assertThat(done).hasValue(atPause + 1);

      enough.set(true);
      browser.click("#continue");
      browser.awaitTexts("#status", "finished");
    }
  }

  static Stream<Arguments> watchpoints() {
    return Stream.of(
        watchpoint(
            "overflow", "has 1.4 bits left", owner -> secret(owner, 2e4).mul(secret(owner, 2e4))),
        watchpoint("domain", "has 2 arguments outside", owner -> secret(owner, -1, 3, -2).log()),
        watchpoint("error", "is off by 0.6", owner -> secret(owner, 0.1).mul(secret(owner, 1e5))),
        watchpoint(
            "zeroGradient",
            "100% of a gradient to zero",
            owner -> {
              Tensor small = secret(owner, 0x1p-7);
              secret(owner, 1)
                  .withGrad()
                  .mul(small)
                  .mul(small)
                  .mul(small)
                  .mul(small)
                  .mul(small)
                  .mul(small)
                  .mul(small)
                  .sum()
                  .backward();
            }),
        watchpoint("value", "reaches 1500", owner -> secret(owner, 5, 15).mul(100)));
  }

  private static Arguments watchpoint(String kind, String finding, Consumer<Party> fault) {
    return Arguments.of(kind, finding, fault);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("watchpoints")
  void aWatchpointPassesSoundValuesAndStopsAtItsFault(
      String kind, String finding, Consumer<Party> fault) {
    Consumer<Party> sound = owner -> secret(owner, 2, 3).withGrad().square().log().sum().backward();
    try (DebugRun run = new DebugRun(kind, sound.andThen(fault))) {
      open(run);
      browser.choose("#watch-kind", kind);
      browser.click("#watch");
      browser.awaitCount("#watchpoints li", 1);
      browser.click("#continue");
      browser.awaitText("#reason", "Watchpoint");

      assertThat(browser.texts("#reason")).singleElement().asString().contains(finding);
      browser.awaitTexts("#status", "paused");
      assertThat(browser.errors()).isEmpty();
    }
  }

  @Test
  void theAdviceAfterAnInputOutOfRangeMendsTheRun() {
    try (DebugRun run = new DebugRun("large", owner -> secret(owner, 1, 3e9).neg().reveal())) {
      open(run);
      browser.click("#continue");
      browser.awaitTexts("#status", "failed");
      browser.awaitText("#details .alarm", "the input of alice is out of range");
      browser.awaitText("#advice", "Use at most 14 fractional bits");
      browser.awaitValues("#restart-bits", "14");

      browser.click("#restart");
      browser.awaitTexts("#bits-in-use", "14 fractional bits");
      browser.click("#continue");
      browser.awaitTexts("#status", "finished");
      browser.awaitText("#advice", "Keep 14 fractional bits");
    }
  }

  @Test
  void aDeepModelWithLongNamesFitsSmallScreens() throws IOException {
    List<Link> links =
        IntStream.range(0, 120)
            .mapToObj(
                i ->
                    Link.times(
                        "/%s/layer.%d/%s/%s/Mul_%d"
                            .formatted(LONG, i / 4, "inner/".repeat(i % 4 * 4), LONG, i),
                        1.0001,
                        -0.9999))
            .toList();
    Tensor input = Tensor.full(Shape.of(10, 11, 1, 12, 1, 2), -1234.5678);
    try (DebugRun run = new DebugRun(LONG + ".onnx", PageModels.chain(folder, links, input))) {
      open(run);
      browser.type("#run-to-name", "mul_83", Keys.ENTER);
      browser.awaitText("#selection", "Mul_83");
      browser.awaitText("#values", "[0,0,0,0,0,1]");
      assertFits();
    }
  }

  @Test
  void theLossCurveShowsEachStepsLossAndFitsSmallScreens() {
    // The loss is w^2, and each step halves w.
    Consumer<Party> training =
        owner -> {
          Parameter w = new Parameter(secret(owner, 8));
          Optimizer sgd = Sgd.of(List.of(w), 0.25);
          for (int step = 0; step < 4; step++) {
            sgd.zeroGrad();
            w.get().mseLoss(secret(owner, 0)).backward();
            sgd.step();
          }
        };
    try (DebugRun run = new DebugRun("training", training)) {
      open(run);
      assertThat(browser.texts("#loss-panel")).isEmpty();
      for (int step = 1; step <= 4; step++) {
        browser.click("#step-training");
        browser.awaitTexts("#loss-latest", (256 >> 2 * step) + " at step " + step);
        browser.awaitText("#reason", "Training step " + step);
      }
      List<Double> heights =
          browser.numbers(
              "return [...document.querySelector('#loss polyline').points].map(p => p.y)");
      assertThat((heights.get(1) - heights.get(0)) / (heights.get(3) - heights.get(0)))
          .isCloseTo(48.0 / 63, within(0.01));
      assertFits();
    }
  }

  private void assertFits() {
    for (int[] size : new int[][] {{1280, 768}, {1024, 768}, {1024, 630}}) {
      browser.resize(size[0], size[1]);
      for (String part :
          List.of(
              "#continue",
              "#pause",
              "#step-training",
              "#run-to-name",
              "#run-to",
              "#exit",
              "#selection",
              "#tree [aria-selected=true]",
              "#operations .selected",
              "#graph .selected",
              "#details h2",
              "#watch")) {
        browser.awaitInSight(part);
      }
      browser.awaitNoneCutOff(
          "html, .column, .panel, .heading, #operations, #values, #tree, #ranking");
    }
  }
}
