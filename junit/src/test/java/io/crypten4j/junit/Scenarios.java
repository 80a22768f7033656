package io.crypten4j.junit;

import static io.crypten4j.junit.RunIn.PROCESSES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.spi.AllToAll;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.io.TempDir;

/** Tests as users write them, most failing on purpose. {@link MultiPartyTestTest} runs them. */
class Scenarios {
  private int prepared;

  @BeforeEach
  void prepare() {
    prepared++;
  }

  @MultiPartyTest(
      parties = {2, 3},
      protocol = {Protocol.DEALER, Protocol.SIMULATE},
      fractionalBits = 20)
  void multiplies(Session mpc) {
    var x = mpc.share(mpc.party("party0"), () -> PlainTensor.of(1.5));
    var y = mpc.share(mpc.party("party1"), () -> PlainTensor.of(-4.0));
    assertThat(x.mul(y).reveal().item()).isEqualTo(-6);
    assertThat(x.fractionalBits()).isEqualTo(20);
    assertThat(prepared).isEqualTo(1);
  }

  @Nested
  class Inner {
    private boolean ran;

    @MultiPartyTest(runIn = PROCESSES)
    void hasItsOwnJvm(@TempDir Path folder, Session mpc) {
      long pid = ProcessHandle.current().pid();
      var first = mpc.share(mpc.party(0), () -> PlainTensor.ofLongs(pid));
      var second = mpc.share(mpc.party(1), () -> PlainTensor.ofLongs(pid));
      assertThat(first.eq(second).reveal().toBooleans()).containsExactly(false);
      assertThat(pid).isNotEqualTo(Long.parseLong(System.getProperty("scenario.pid")));
      assertThat(folder).isEmptyDirectory();
      assertThat(prepared).isEqualTo(1);
      ran = true;
    }

    @AfterEach
    void seesWhatThePartyDid() {
      assertThat(ran).isTrue();
    }
  }

  /** Needs one instance for the class, which only a configuration parameter gives it. */
  @Nested
  @ExtendWith(Greeting.class)
  class Configured {
    private boolean began;

    @BeforeAll
    void begin() {
      began = true;
    }

    @MultiPartyTest(runIn = PROCESSES)
    void seesTheParameters(Session mpc, String greeting) {
      assertThat(began).isTrue();
      assertThat(greeting).isEqualTo("grüezi\n= |  | unset | false");
    }
  }

  static final class Greeting implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == String.class;
    }

    @Override
    public String resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return Stream.of(
              "scenario.greeting",
              "scenario.empty",
              "scenario.unset",
              "junit.jupiter.execution.parallel.enabled")
          .map(key -> context.getConfigurationParameter(key).orElse("unset"))
          .collect(Collectors.joining(" | "));
    }
  }

  @Nested
  class SlowToPrepare {
    @BeforeEach
    void hang() {
      sleepForEver();
    }

    @MultiPartyTest(runIn = PROCESSES)
    void passes(Session mpc) {
      mpc.sync();
    }
  }

  @MultiPartyTest
  void sharesAFolderInThreads(Session mpc, @TempDir Path folder) throws IOException {
    assertThat(filesOnceAllHaveWritten(mpc, folder)).containsOnly("party0", "party1");
  }

  @MultiPartyTest(runIn = PROCESSES)
  void ownsAFolderInProcesses(Session mpc, @TempDir Path folder) throws IOException {
    assertThat(filesOnceAllHaveWritten(mpc, folder)).containsOnly(mpc.self().name());
  }

  private static String[] filesOnceAllHaveWritten(Session mpc, Path folder) throws IOException {
    Files.createFile(folder.resolve(mpc.self().name()));
    AllToAll.revealWho(mpc, true);
    return folder.toFile().list();
  }

  @Nested
  class BadCleanUp {
    @MultiPartyTest(runIn = PROCESSES)
    void passes(Session mpc) {
      mpc.sync();
    }

    @AfterEach
    void cleanUp() {
      throw new IllegalStateException("could not clean up");
    }
  }

  @MultiPartyTest(parties = 3)
  void failsInThreads(Session mpc) {
    atSecond(mpc, Scenarios::breakDown);
  }

  @MultiPartyTest(runIn = PROCESSES)
  void failsInProcesses(Session mpc) {
    atSecond(mpc, Scenarios::breakDown);
  }

  @MultiPartyTest(parties = 3, timeoutSeconds = 1)
  void hangsInThreads(Session mpc) {
    atSecond(mpc, Scenarios::sleepForEver);
  }

  @MultiPartyTest(timeoutSeconds = 1)
  void hangsWhileAnotherIsSlow(Session mpc) throws InterruptedException {
    if (mpc.self().rank() == 0) {
      Thread.sleep(1500);
    }
    atSecond(mpc, Scenarios::sleepForEver);
  }

  @MultiPartyTest(runIn = PROCESSES, timeoutSeconds = 2)
  void hangsInProcesses(Session mpc) {
    atSecond(mpc, Scenarios::sleepForEver);
  }

  @MultiPartyTest
  void assumesInThreads(Session mpc) {
    atSecond(mpc, () -> assumeTrue(false, "no data here"));
  }

  @MultiPartyTest(runIn = PROCESSES)
  void assumesInProcesses(Session mpc) {
    atSecond(mpc, () -> assumeTrue(false, "no data here"));
  }

  @MultiPartyTest(runIn = PROCESSES)
  void exits(Session mpc) {
    atSecond(mpc, () -> System.exit(0));
  }

  @MultiPartyTest
  void driftsApart(Session mpc) {
    var x = mpc.share(mpc.party(0), () -> PlainTensor.of(1.0));
    if (mpc.self().rank() == 1) {
      x.neg();
    }
  }

  @MultiPartyTest(runIn = PROCESSES)
  void signalsAndHangs(Session mpc) throws Exception {
    Files.writeString(Path.of(System.getProperty("scenario.signal")), "");
    atSecond(mpc, Scenarios::sleepForEver);
  }

  @MultiPartyTest(parties = 1)
  void alone(Session mpc) {}

  @MultiPartyTest
  void takesNoSession() {}

  private static void atSecond(Session mpc, Runnable action) {
    if (mpc.self().rank() == 1) {
      action.run();
    }
    mpc.share(mpc.party(1), () -> PlainTensor.of(1.0)).reveal();
  }

  private static void breakDown() {
    throw new IllegalStateException("out of coffee", new ArithmeticException("no beans"));
  }

  private static void sleepForEver() {
    try {
      Thread.sleep(Long.MAX_VALUE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
