package io.crypten4j.cli;

import io.crypten4j.core.Session;
import io.crypten4j.core.internal.observe.Probe;
import io.crypten4j.inspector.Inspector;
import io.crypten4j.inspector.InspectorOptions;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that ask for the inspector's report. */
final class ReportFlags {
  private static final InspectorOptions USUAL = InspectorOptions.defaults();

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write the graph and its cost as one HTML file. Under simulate, values too.")
  @Nullable Path file;

  @Option(
      names = "--rtt-ms",
      paramLabel = "N",
      description = "The round trip for the estimate of time (default: ${DEFAULT-VALUE}).")
  double rttMillis = USUAL.rttMillis();

  @Option(
      names = "--mbit",
      paramLabel = "N",
      description = "The Mbit/s for the estimate of time (default: ${DEFAULT-VALUE}).")
  double megabits = USUAL.megabitsPerSecond();

  InspectorOptions options() {
    try {
      return USUAL.withLink(rttMillis, megabits);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("--rtt-ms and --mbit: " + e.getMessage(), e);
    }
  }

  /** Found out now, and not after the work. */
  void check() {
    options();
    if (file != null) {
      OutFolder.requireWritableFile("--report", file);
    } else if (rttMillis != USUAL.rttMillis() || megabits != USUAL.megabitsPerSecond()) {
      throw new IllegalArgumentException(
          "--rtt-ms and --mbit go with --report here; only 'crypten bench' slows its links");
    }
  }

  /** Runs a party's program. The report is written after a failure too, which it may explain. */
  void around(Session mpc, String title, Runnable program) {
    if (file == null) {
      program.run();
      return;
    }
    try (Inspector inspector = Inspector.record(mpc, options().withTitle(title))) {
      try {
        program.run();
        mpc.close();
      } catch (RuntimeException | Error e) {
        Probe.failed(mpc, e);
        throw e;
      } finally {
        mpc.abort();
        inspector.writeReport(file);
        System.err.println("wrote the report " + file);
      }
    }
  }

  /** These flags, for the one local process that writes the report. */
  List<String> forwarded() {
    return file == null
        ? List.of()
        : List.of("--report=" + file, "--rtt-ms=" + rttMillis, "--mbit=" + megabits);
  }
}
