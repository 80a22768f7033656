package io.crypten4j.junit;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Has JUnit run one invocation in a party's JVM, with its life cycle and extensions. */
final class Relaunch {
  private Relaunch() {}

  static void run(
      String uniqueId,
      Function<String, Optional<String>> configuration,
      Consumer<Throwable> onThrown) {
    // Reports and filters are the business of the test's own JVM, which has also met the
    // conditions.
    LauncherConfig bare =
        LauncherConfig.builder()
            .enableTestExecutionListenerAutoRegistration(false)
            .enablePostDiscoveryFilterAutoRegistration(false)
            .build();
    LauncherFactory.create(bare)
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectUniqueId(uniqueId))
                // The test's JVM has merged all sources already, each at its own rank.
                .enableImplicitConfigurationParameters(false)
                .parentConfigurationParameters(new InheritedParameters(configuration))
                .configurationParameter("junit.jupiter.conditions.deactivate", "*")
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .build(),
            new TestExecutionListener() {
              @Override
              public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                result.getThrowable().ifPresent(onThrown);
              }
            });
  }
}
