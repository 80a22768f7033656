package io.crypten4j.junit;

/** Where the parties of a {@link MultiPartyTest} run. */
public enum RunIn {
  /**
   * In threads of the test's JVM, connected in memory. They share one test instance, whose
   * {@code @BeforeEach} and {@code @AfterEach} methods run once, and one {@code @TempDir}.
   */
  THREADS,

  /**
   * Each in a JVM of its own, as is the dealer, connected by TLS on the loopback address. Each
   * party has its own test instance and runs the whole life cycle, from {@code @BeforeAll} to
   * {@code @AfterAll}. The test's own JVM skips {@code @BeforeEach} and {@code @AfterEach}. Each
   * party has its own {@code @TempDir}, and JUnit's configuration parameters as that JVM has them,
   * except that it runs nothing in parallel and tests no condition again.
   */
  PROCESSES
}
