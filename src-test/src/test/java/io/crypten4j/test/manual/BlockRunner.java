package io.crypten4j.test.manual;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/**
 * Runs the named test classes. It has a JVM of its own, since blocks use the working folder and
 * start processes from the class path.
 */
public final class BlockRunner extends SummaryGeneratingListener {
  private BlockRunner() {}

  public static void main(String[] classes) {
    BlockRunner listener = new BlockRunner();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(Arrays.stream(classes).map(DiscoverySelectors::selectClass).toList())
                .filters(EngineFilter.includeEngines("junit-jupiter"))
                .build(),
            listener);
    listener
        .getSummary()
        .printFailuresTo(new PrintWriter(System.err, true, StandardCharsets.UTF_8));
    System.exit(listener.getSummary().getTotalFailureCount() == 0 ? 0 : 1);
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    super.executionFinished(test, result);
    if (test.isTest()
        && result.getStatus() == TestExecutionResult.Status.SUCCESSFUL
        && test.getSource().orElse(null) instanceof MethodSource method) {
      System.err.println("passed " + method.getJavaClass().getSimpleName() + ".");
    }
  }
}
