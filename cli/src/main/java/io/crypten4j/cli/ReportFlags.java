package io.crypten4j.cli;

import io.crypten4j.core.Session;
import io.crypten4j.inspector.Inspector;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that ask for the inspector's report. */
final class ReportFlags {
  private static final double USUAL_RTT_MILLIS = 40;
  private static final double USUAL_MEGABITS = 1000;

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write the graph and its cost as one HTML file. Under simulate, values too.")
  @Nullable Path file;

  @Option(
      names = "--rtt-ms",
      paramLabel = "N",
      description = "The round trip for the report's estimate of time (default: 40).")
  double rttMillis = USUAL_RTT_MILLIS;

  @Option(
      names = "--mbit",
      paramLabel = "N",
      description = "The Mbit/s for the report's estimate of time (default: 1000).")
  double megabits = USUAL_MEGABITS;

  /** Found out now, and not after the work. */
  void check() {
    if (!(rttMillis >= 0 && rttMillis < 1e9 && megabits > 0 && Double.isFinite(megabits))) {
      throw new IllegalArgumentException(
          "--rtt-ms is %s and --mbit is %s; expected 0 or more, and more than 0"
              .formatted(rttMillis, megabits));
    }
    if (file != null) {
      OutFolder.requireWritableFile("--report", file);
    } else if (rttMillis != USUAL_RTT_MILLIS || megabits != USUAL_MEGABITS) {
      throw new IllegalArgumentException(
          "--rtt-ms and --mbit go with --report here; only 'crypten bench' slows its links");
    }
  }

  /** Runs a party's program. The report is written after a failure too, which it may explain. */
  void around(Session mpc, Runnable program) {
    check();
    if (file == null) {
      program.run();
      return;
    }
    try (Inspector inspector = Inspector.record(mpc)) {
      try {
        program.run();
        mpc.close();
      } finally {
        mpc.abort();
        inspector.writeReport(file, Duration.ofNanos((long) (rttMillis * 1e6)), megabits);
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
