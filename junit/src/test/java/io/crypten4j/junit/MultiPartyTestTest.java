package io.crypten4j.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.TestExecutionResult.Status.ABORTED;
import static org.junit.platform.engine.TestExecutionResult.Status.FAILED;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.junit.platform.testkit.engine.EngineTestKit;

@Timeout(180)
@Tag("long")
class MultiPartyTestTest {
  /** The test JVM that {@link #membersEndWhenTheTestJvmIsKilled} kills. */
  public static void main(String[] arguments) {
    System.setProperty("scenario.signal", arguments[0]);
    run(scenario("signalsAndHangs"));
  }

  @AfterEach
  void leavesNoProcess() {
    assertThat(ProcessHandle.current().descendants()).isEmpty();
  }

  @Test
  void runsOnceForEachProtocolAndNumberOfParties() {
    assertThat(run(scenario("multiplies")).testEvents().succeeded().stream())
        .map(event -> event.getTestDescriptor().getDisplayName())
        .containsExactly(
            "2 parties, dealer, in threads",
            "3 parties, dealer, in threads",
            "2 parties, simulate, in threads",
            "3 parties, simulate, in threads");
  }

  @Test
  void eachProcessRunsTheLifeCycleOfANestedClass() {
    System.setProperty("scenario.pid", String.valueOf(ProcessHandle.current().pid()));
    run(selectClass(Scenarios.Inner.class))
        .testEvents()
        .assertStatistics(tests -> tests.succeeded(1).failed(0));
  }

  @Test
  void theLaunchersParametersReachTheProcessesAndOutrankSystemProperties() {
    System.setProperty("scenario.greeting", "hello");
    EngineTestKit.engine("junit-jupiter")
        .selectors(selectClass(Scenarios.Configured.class))
        .configurationParameter("junit.jupiter.testinstance.lifecycle.default", "per_class")
        .configurationParameter("junit.jupiter.execution.parallel.enabled", "true")
        .configurationParameter("junit.jupiter.execution.parallel.mode.default", "concurrent")
        .configurationParameter("scenario.greeting", "grüezi\n=")
        .configurationParameter("scenario.empty", "")
        .execute()
        .testEvents()
        .assertStatistics(tests -> tests.succeeded(1).failed(0));
  }

  @Test
  void aConfiguredTimeOutHoldsInTheProcesses() {
    assertThat(
            EngineTestKit.engine("junit-jupiter")
                .selectors(selectClass(Scenarios.SlowToPrepare.class))
                .configurationParameter(
                    "junit.jupiter.execution.timeout.beforeeach.method.default", "1 s")
                .execute()
                .testEvents()
                .failed()
                .stream()
                .map(
                    event ->
                        event
                            .getRequiredPayload(TestExecutionResult.class)
                            .getThrowable()
                            .orElseThrow()))
        .singleElement()
        .asString()
        .contains("timed out after 1 second");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sharesAFolderInThreads", "ownsAFolderInProcesses"})
  void aTempDirIsSharedByThreadsOnly(String name) {
    run(scenario(name)).testEvents().assertStatistics(tests -> tests.succeeded(1).failed(0));
  }

  @Test
  void aFailureAfterTheMethodCounts() {
    assertThat(thrown(selectClass(Scenarios.BadCleanUp.class), FAILED))
        .hasMessageMatching("party\\d failed: .*could not clean up");
  }

  @ParameterizedTest
  @ValueSource(strings = {"failsInThreads", "failsInProcesses"})
  void namesTheRootCauseAndShowsItsStack(String name) {
    Throwable failure = thrown(scenario(name), FAILED);
    assertThat(failure)
        .hasMessage("party1 failed: java.lang.IllegalStateException: out of coffee")
        .hasStackTraceContaining("Caused by: java.lang.ArithmeticException: no beans");
    assertThat(failure.getStackTrace()[0].getMethodName()).isEqualTo("breakDown");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hangsInThreads", "hangsWhileAnotherIsSlow", "hangsInProcesses"})
  void namesThePartyThatHangsAndNotThoseThatWaitForIt(String name) {
    Throwable failure = thrown(scenario(name), FAILED);
    assertThat(failure).hasMessageMatching("party1 did not finish within \\d s");
    assertThat(failure.getStackTrace())
        .extracting(StackTraceElement::getMethodName)
        .contains("sleepForEver");
  }

  @ParameterizedTest
  @ValueSource(strings = {"assumesInThreads", "assumesInProcesses"})
  void aFailedAssumptionAborts(String name) {
    assertThat(thrown(scenario(name), ABORTED)).hasMessageContainingAll("party1", "no data here");
  }

  @Test
  void anExitFailsEvenWithStatusZero() {
    assertThat(thrown(scenario("exits"), FAILED))
        .hasMessage("party1 failed: its JVM exited with status 0 before the test ended")
        .hasStackTraceContaining("Scenarios.exits");
  }

  @Test
  void programsThatDifferFailWithoutAReveal() {
    assertThat(thrown(scenario("driftsApart"), FAILED)).hasMessageContaining("the programs differ");
  }

  @Test
  void refusesBadDeclarations() {
    assertThat(thrown(scenario("alone"), FAILED))
        .hasMessage("@MultiPartyTest alone: parties holds 1; expected at least 2");
    assertThat(thrown(scenario("takesNoSession"), FAILED))
        .hasMessageContaining("0 Session parameters; expected one");
  }

  @Test
  void membersEndWhenTheTestJvmIsKilled(@TempDir Path temporary) throws Exception {
    Path folder = Files.createDirectory(temporary.resolve("with space"));
    Path signal = folder.resolve("signal");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(TestJvm.flags());
    command.addAll(List.of("-Djava.io.tmpdir=" + folder, getClass().getName(), signal.toString()));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("CLASSPATH", TestJvm.classPath(getClass()));
    Process jvm = builder.start();
    List<ProcessHandle> members;
    try {
      while (!Files.exists(signal) && jvm.isAlive()) {
        Thread.sleep(20);
      }
      members = jvm.children().toList();
    } finally {
      jvm.destroyForcibly().waitFor();
    }
    assertThat(members).hasSize(3);
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
    while (members.stream().anyMatch(this::runs) && System.nanoTime() < deadline) {
      Thread.sleep(20);
    }
    assertThat(members).noneMatch(this::runs);
    assertThat(folder).isDirectoryNotContaining(Files::isDirectory);
  }

  /** An orphan that has ended counts as alive until it is reaped, but has no command. */
  private boolean runs(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }

  private static DiscoverySelector scenario(String name) {
    return selectMethod(
        Scenarios.class,
        Arrays.stream(Scenarios.class.getDeclaredMethods())
            .filter(method -> method.getName().equals(name))
            .findFirst()
            .orElseThrow());
  }

  private static EngineExecutionResults run(DiscoverySelector selector) {
    return EngineTestKit.engine("junit-jupiter").selectors(selector).execute();
  }

  private static Throwable thrown(DiscoverySelector selector, TestExecutionResult.Status status) {
    List<TestExecutionResult> results =
        run(selector).allEvents().finished().stream()
            .map(event -> event.getRequiredPayload(TestExecutionResult.class))
            .filter(result -> result.getThrowable().isPresent())
            .toList();
    assertThat(results).hasSize(1).allMatch(result -> result.getStatus() == status);
    return results.get(0).getThrowable().orElseThrow();
  }
}
