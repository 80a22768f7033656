package io.crypten4j.inspector;

import static io.crypten4j.inspector.Recorded.PARTIES;
import static io.crypten4j.inspector.Recorded.SIMULATE;
import static io.crypten4j.inspector.Recorded.secret;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.Sgd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the report of a failed run says, where it opens, and what it advises. */
class FailedRunTest {
  private static final Settings FINEST = SIMULATE.withFractionalBits(24);

  @TempDir Path folder;

  private record Saved(JsonObject report) {
    static Saved read(Path file) throws IOException {
      String html = Files.readString(file);
      String json = html.substring(html.indexOf("id=\"report\">") + 12);
      return new Saved(
          JsonParser.parseString(json.substring(0, json.indexOf("</script>"))).getAsJsonObject());
    }

    JsonObject state() {
      return report.getAsJsonObject("state");
    }

    String reason() {
      return state().get("reason").getAsString();
    }

    JsonObject advice() {
      return state().getAsJsonObject("advice");
    }

    JsonObject selected() {
      JsonObject at = state().getAsJsonObject("at");
      return report
          .getAsJsonObject("graphs")
          .getAsJsonObject(at.get("graph").getAsString())
          .getAsJsonArray("nodes")
          .get(at.get("node").getAsInt())
          .getAsJsonObject();
    }

    String selectedOperation() {
      return selected().get("op").getAsString();
    }
  }

  /** The first party's report. */
  private Saved failing(Settings settings, Consumer<Session> program) throws IOException {
    AtomicReference<Inspector> inspector = new AtomicReference<>();
    Consumer<Session> recorded =
        mpc -> {
          if (mpc.self().rank() == 0) {
            inspector.set(Inspector.record(mpc));
          }
          program.accept(mpc);
        };
    assertThatThrownBy(() -> Session.local(PARTIES, settings, recorded))
        .isInstanceOf(RuntimeException.class);
    inspector.get().writeReport(folder.resolve("report.html"));
    Saved saved = Saved.read(folder.resolve("report.html"));
    assertThat(saved.state().get("status").getAsString()).isEqualTo("failed");
    return saved;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRefusedInputLeadsToAPrecisionThatHoldsIt(boolean declared) throws IOException {
    Consumer<Session> program =
        mpc -> {
          Tensor small = secret(mpc, 1, 2);
          Tensor large =
              declared
                  ? Tensor.secret(
                      mpc.party(0), Shape.of(2), DType.REAL, () -> PlainTensor.of(1, 2e4))
                  : secret(mpc, 1, 2e4);
          large.add(small).reveal();
        };
    Saved saved = failing(FINEST, program);
    assertThat(saved.reason()).contains("the input of alice is out of range at index [1]");
    assertThat(saved.selectedOperation()).isEqualTo("input of alice");
    assertThat(saved.selected().getAsJsonObject("stats").get("max").getAsDouble()).isEqualTo(2e4);
    assertThat(saved.advice().get("bits").getAsInt()).isEqualTo(22);
    Session.local(PARTIES, SIMULATE.withFractionalBits(22), program);
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY, 1e17})
  void anInputThatNoPrecisionHoldsGetsNone(double value) throws IOException {
    Saved saved = failing(FINEST, mpc -> secret(mpc, 1).add(secret(mpc, value)));
    assertThat(saved.advice().get("bits").isJsonNull()).isTrue();
    assertThat(saved.reason()).contains("reals must be finite");
  }

  @Test
  void thePartThatRanIsNoGroundToKeepOrRaiseThePrecision() throws IOException {
    for (Settings settings : new Settings[] {SIMULATE, FINEST}) {
      Saved saved =
          failing(
              settings,
              mpc -> {
                secret(mpc, 1).square();
                throw new IllegalStateException("the labels are missing");
              });
      assertThat(saved.advice().get("bits").isJsonNull()).isTrue();
      assertThat(saved.reason()).isEqualTo("the labels are missing");
      assertThat(saved.selectedOperation()).isEqualTo("mul");
    }
  }

  @Test
  void aRefusedOperationIsSelected() throws IOException {
    Saved saved = failing(FINEST, mpc -> secret(mpc, 1).square().dot(Tensor.of(1e15)));
    assertThat(saved.selectedOperation()).startsWith("matmul");
    assertThat(saved.reason()).contains("the public operand is out of range");
    assertThat(saved.advice().get("bits").isJsonNull()).isTrue();
  }

  @Test
  void anOverflowIsSelectedInTheGraphThatItsRepeatIsFoldedInto() throws IOException {
    Saved saved =
        failing(
            SIMULATE,
            mpc -> {
              for (double size : new double[] {1, 2, 50_000}) {
                Parameter weight = new Parameter(secret(mpc, size));
                weight.get().square().add(1).sum().backward();
                Sgd.of(List.of(weight), 0.1).step();
              }
            });
    assertThat(saved.state().getAsJsonArray("graphs")).hasSize(1);
    assertThat(saved.selectedOperation()).isEqualTo("mul");
    assertThat(saved.selected().getAsJsonObject("stats").get("overflow").getAsString())
        .isEqualTo(saved.reason());
    assertThat(saved.advice().get("text").getAsString()).startsWith("Use at most 14");
  }

  @Test
  void aRefusalThatTheProgramGotOverIsNotBlamed() throws IOException {
    Saved saved =
        failing(
            FINEST,
            mpc -> {
              assertThatThrownBy(() -> secret(mpc, 2e4)).hasMessageContaining("out of range");
              secret(mpc, 2).square();
              throw new IllegalStateException("something else");
            });
    assertThat(saved.selectedOperation()).isEqualTo("mul");
  }

  @Test
  void aReportWrittenBeforeTheSessionEndsKnowsOfTheRefusal() throws IOException {
    Path file = folder.resolve("early.html");
    Session.local(
        PARTIES,
        FINEST,
        mpc -> {
          Inspector inspector = Inspector.record(mpc);
          assertThatThrownBy(() -> secret(mpc, 1).add(secret(mpc, 2e4)))
              .hasMessageContaining("out of range");
          inspector.writeReport(file);
        });
    assertThat(Saved.read(file).selectedOperation()).isEqualTo("input of alice");
    assertThat(Saved.read(file).advice().get("bits").getAsInt()).isEqualTo(22);
  }

  @Test
  void aRealSessionTellsNeitherWhereNorByHowMuchAnInputIsOutOfRange() throws IOException {
    Settings real = Settings.defaults().withFractionalBits(24);
    Saved first = failing(real, mpc -> secret(mpc, 2e4, 1));
    Saved second = failing(real, mpc -> secret(mpc, 1, Double.NaN));
    assertThat(first.reason()).contains("the input of alice was refused", "2^14");
    assertThat(first.selectedOperation()).isEqualTo("input of alice");
    assertThat(first.state().get("advice").isJsonNull()).isTrue();
    assertThat(withoutTimes(first)).isEqualTo(withoutTimes(second));
  }

  private static String withoutTimes(Saved saved) {
    return saved.report().toString().replaceAll("\"(seconds|revision)\":[-+.\\dE]+", "");
  }

  @Test
  void aRealSessionWithholdsTheProgramsMessage() throws IOException {
    Saved saved =
        failing(
            Settings.defaults(),
            mpc -> mpc.share(mpc.party(0), () -> PlainTensor.of(Double.parseDouble("Jane Roe"))));
    assertThat(saved.reason()).contains("NumberFormatException");
    assertThat(saved.report().toString()).doesNotContain("Jane");
  }
}
