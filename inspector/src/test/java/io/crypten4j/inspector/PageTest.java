package io.crypten4j.inspector;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.inspector.PageModels.Link;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.Sgd;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Uses the page as a person would, in headless Chromium. */
@Tag("long")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PageTest {
  private static final Tensor INPUT = Tensor.of(new double[][] {{1, 2}, {-3, 4}});
  private static final int MOST_ELEMENTS = 2500;
  private final Browser browser = new Browser();

  @TempDir Path folder;

  @BeforeEach
  void startBrowser() {
    browser.start();
  }

  @AfterAll
  void closeBrowser() {
    browser.close();
  }

  private void open(PageRun run) {
    browser.open(run.inspector().uri());
    browser.awaitText("#headline", "Nothing has run yet");
  }

  private void runToTheEnd(PageRun run) {
    open(run);
    browser.click("#continue");
    browser.awaitText("#status", "finished");
    rankByRounds();
  }

  /** The usual ranking depends on measured times, and with it the first selection. */
  private void rankByRounds() {
    browser.click("#metrics [data-key=rounds]");
    browser.awaitText("#headline-detail", "of the rounds");
    browser.awaitText("#headline", "The costliest layer is");
  }

  private Consumer<Party> smallModel() throws IOException {
    List<Link> links =
        List.of(
            Link.times("/block/Mul", 2.0, 3.0),
            Link.of("/block/Relu", "Relu"),
            Link.of("/Neg", "Neg"));
    return PageModels.chain(folder, links, INPUT);
  }

  @Test
  void aWatchpointStopsBeforeAPlantedOverflow() throws IOException {
    // The range ends at 2^30. The second product reaches 8e8, and the third is far outside.
    List<Link> links =
        List.of(
            Link.times("/stem/Mul", 1e4, 1e4),
            Link.times("/body/near/Mul", 1e4, 2e4),
            Link.of("/body/Neg", "Neg"),
            Link.times("/head/over/Mul", 50.0, 60.0));
    try (PageRun run = new PageRun(PageModels.chain(folder, links, INPUT))) {
      open(run);
      browser.click("#watch");
      browser.awaitText("#watchpoints", "bits left below 2");
      browser.click("#continue");
      browser.awaitText("#reason", "Watchpoint");
      browser.awaitText("#details", "body/near/Mul");
      assertThat(browser.texts("#status, #reason"))
          .satisfiesExactly(
              status -> assertThat(status).isEqualTo("paused"),
              reason -> assertThat(reason).contains("Watchpoint", "body/near/Mul", "0.4 bits"));
      browser.awaitText("#graph .selected", "body/near/Mul");

      browser.awaitText("#values", "8e8");
      browser.type("#jump-index", "1,1", Keys.ENTER);
      browser.awaitText("#values .selected", "8e8");
      assertThat(browser.texts("#values .selected td")).containsExactly("[1,1]", "8e8", "8e8", "0");
      assertThat(browser.count("#histogram rect")).isEqualTo(4);

      browser.click("#watchpoints button");
      browser.awaitCount("#watchpoints li", 0);
      browser.click("#step");
      browser.awaitText("#details", "body/Neg");
      browser.awaitText("#values", "-8e8");

      browser.click("#continue");
      browser.awaitText("#details", "head/over/Mul");
      assertThat(browser.texts("#details .alarm")).singleElement().asString().contains("overflow");
      browser.awaitText("#graph .alert", "head/over/Mul");
      assertThat(browser.errors()).isEmpty();
    }
  }

  @Test
  void aHostileNameStaysTextLiveAndInAReport() throws IOException {
    String markup = "<img id=planted src=x onerror=alert(1)>\"'&amp;<!--";
    String name = "__proto__/</script>" + markup;
    Path report = folder.resolve("report.html");
    try (PageRun run =
        new PageRun(PageModels.chain(folder, List.of(Link.of(name, "Relu")), INPUT))) {
      runToTheEnd(run);
      browser.click("#run-to-name");
      assertShownAsText(name, markup);
      run.inspector().writeReport(report);
    }
    browser.open(report.toUri());
    rankByRounds();
    assertShownAsText(name, markup);
    browser.awaitText("#values", "[1,1]");
    assertThat(browser.texts("#controls, #watch-panel")).isEmpty();
    assertThat(browser.requests()).isEmpty();
  }

  @Test
  void theReportOfAFailedRunOpensOnItsCause() {
    Path report = folder.resolve("report.html");
    try (PageRun run =
        new PageRun(
            owner -> {
              Recorded.secret(owner.session(), 1, 2).softmax(0);
              Recorded.secret(owner.session(), 3e9);
            })) {
      browser.open(run.inspector().uri());
      browser.awaitText("#status", "paused");
      browser.click("#continue");
      browser.awaitText("#status", "failed");
      run.inspector().writeReport(report);
    }
    browser.open(report.toUri());
    browser.awaitText("#details .alarm", "the input of alice is out of range");
    browser.awaitText("#reason", "the input of alice is out of range");
    browser.awaitText("#advice", "Use at most 14 fractional bits");
  }

  private void assertShownAsText(String name, String lastLevel) {
    for (String place : List.of("#headline", "#ranking", "#tree", "#graph", "#details")) {
      browser.awaitText(place, name);
    }
    browser.awaitText("#operations", lastLevel);
    assertThat(browser.count("img, #planted")).isZero();
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void thePageAsksOnlyItsOwnServerAndNoticesAnotherVersion() throws IOException {
    try (PageRun run = new PageRun(smallModel())) {
      runToTheEnd(run);
      browser.awaitText("#values", "[1,1]");
      String api = run.inspector().uri() + "api/";
      assertThat(browser.requests()).isNotEmpty().allMatch(url -> url.startsWith(api));
      assertThat(browser.errors()).isEmpty();

      browser.run("document.querySelector('meta[name=inspector-version]').content = 'older'");
      browser.awaitText("#problem", "different versions. Reload");
    }
  }

  @Test
  void runsToANameAndShowsRefusalsAndTheExit() throws IOException {
    try (PageRun run = new PageRun(smallModel())) {
      open(run);
      browser.type("#watch-bound", "-1", Keys.ENTER);
      browser.awaitText("#problem", "expected 0 or more");
      browser.type("#run-to-name", "block/Relu");
      browser.click("#run-to");
      browser.awaitText("#reason", "Stopped after");
      browser.awaitText("#details", "block/Relu");
      browser.awaitTexts("#status, #problem", "paused");
      browser.click("#exit");
      browser.awaitText("#problem", "has exited");
    }
  }

  @Test
  void trainingStepsDrawALossCurve() {
    Consumer<Party> training =
        owner -> {
          Tensor x = Tensor.secret(owner, INPUT::plain);
          Tensor y = Tensor.secret(owner, Tensor.of(new double[][] {{1}, {-1}})::plain);
          SplittableRandom random = new SplittableRandom(1);
          Layer model =
              Sequential.of(new Linear(2, 4, random), Tensor::relu, new Linear(4, 1, random))
                  .secret(owner);
          Optimizer sgd = Sgd.of(model.parameters(), 0.01);
          for (int step = 0; step < 6; step++) {
            sgd.zeroGrad();
            model.forward(x).mseLoss(y).backward();
            sgd.step();
          }
        };
    try (PageRun run = new PageRun(training)) {
      open(run);
      for (int step = 1; step <= 3; step++) {
        browser.click("#step-training");
        browser.awaitText("#reason", "Training step " + step + " is done");
        browser.awaitText("#loss-latest", "at step " + step);
      }
      browser.click("#continue");
      browser.awaitText("#status", "finished");
      browser.awaitText("#loss-latest", "at step 6");
      assertThat(
              browser.numbers(
                  "return [...document.querySelector('#loss polyline').points].map(p => p.y)"))
          .as("a falling loss is drawn ever further from the top")
          .hasSize(6)
          .isSorted()
          .doesNotHaveDuplicates();
      browser.awaitText("#graphs", "5 runs");
    }
  }

  @Test
  void aRealSessionShowsCostButNoValues() throws IOException {
    Consumer<Party> program = smallModel();
    Path report = folder.resolve("report.html");
    CompletableFuture<Inspector> recorder = new CompletableFuture<>();
    Session.local(
        List.of("alice", "bob"),
        mpc -> {
          if (mpc.self().name().equals("alice")) {
            recorder.complete(Inspector.record(mpc));
          }
          program.accept(mpc.party("alice"));
        });
    recorder.join().writeReport(report);
    browser.open(report.toUri());
    rankByRounds();
    browser.awaitText("#headline", "block/Mul");
    browser.awaitText("#details", "A real session shows no values");
    assertThat(browser.texts("#tensor")).isEmpty();

    // On a link so slow that nothing else counts, a round takes half a round trip.
    browser.type("#rtt", "7.2e9");
    browser.awaitText("#totals", "Estimate on link" + browser.texts("#totals dd").get(1) + "000 h");
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void fiveThousandLayersAreDrawnInPieces() throws IOException {
    List<Link> links = IntStream.range(0, 5000).mapToObj(i -> Link.of("layer" + i, "Neg")).toList();
    try (PageRun run = new PageRun(PageModels.chain(folder, links, INPUT))) {
      runToTheEnd(run);
      browser.press("#tree", Keys.END, Keys.ARROW_UP);
      browser.awaitText("#tree", "layer4990");
      browser.click("#tree .row:has([title=layer4990])");
      for (String place :
          List.of("#details", "#graph .selected", "#operations tr:has(+ .selected)")) {
        browser.awaitText(place, "layer4990");
      }
      browser.click("#run-to-name");
      assertThat(browser.count("*")).isLessThan(MOST_ELEMENTS);
    }
  }

  @Test
  void aMillionValuesAreShownInPieces() {
    Tensor counting =
        Tensor.of(IntStream.range(0, 1_000_000).asDoubleStream().toArray()).reshape(100, 100, 100);
    try (PageRun run = new PageRun(owner -> Tensor.secret(owner, counting::plain).neg().reveal())) {
      open(run);
      browser.type("#run-to-name", "neg");
      browser.click("#run-to");
      browser.awaitText("#reason", "Stopped after");
      browser.awaitText("#values", "[0,0,7]-7");
      browser.awaitText("#values-pager", "1–50 of 1,000,000");
      browser.type("#jump-index", "98, 76, 54", Keys.ENTER);
      browser.awaitText("#values .selected", "[98,76,54]-987654");
      browser.click("#values-pager [aria-label='Next page']");
      browser.awaitText("#values", "[98,77,0]-987700");
      assertThat(browser.count("*")).isLessThan(MOST_ELEMENTS);
    }
  }
}
