package io.crypten4j.test.failures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One dealer through failed, simultaneous, numerous and large jobs. */
class ManyJobsTest extends Processes {
  @Test
  void programsThatDifferRevealNothingAndTheDealerLivesOn() throws Exception {
    Child dealer = listeningDealer();
    List<String> logs = runParties("slips");
    for (String slip : ScriptedMember.SLIPS) {
      assertThat(logs).allSatisfy(log -> assertThat(log).contains(slip + " stopped"));
      assertThat(logs.get(0)).containsPattern(slip + " stopped: .*PeerException.*lab");
      dealer.awaitLine("job " + slip + " failed");
    }
    assertThat(logs).noneMatch(log -> log.contains(" revealed\n"));
    assertThat(logs.get(0) + dealer.log()).doesNotContain("a private matter");

    runParties("together");
    dealer.awaitLine("job job0 failed");
    for (int i = 1; i < ScriptedMember.JOBS_AT_ONCE; i++) {
      dealer.awaitLine("job job" + i + " finished");
    }
    dealer.release();
    dealer.exits(0);
  }

  /** Each member counts its own threads, open files and buffers, and fails if they grew. */
  @Test
  void aThousandSessionsLeakNothing() throws Exception {
    Child dealer = listeningDealer();
    runParties("thousand");
    dealer.release();
    assertThat(dealer.exits(0)).contains("job job1000 finished").doesNotContain("failed");
  }

  @Test
  void bothSidesSendAGigabyteAtOnce() throws Exception {
    var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    assumeTrue(system.getTotalMemorySize() > 15L << 30, "needs 15 GB of memory");
    assumeTrue(availableBytes() > 12L << 30, "needs 12 GB of memory that nothing else uses");
    listeningDealer();
    // Only the top tier uses the AES instructions.
    assertThat(runParties("gigabyte", "-Xmx5g", "-Xmn64m", "-XX:TieredStopAtLevel=4"))
        .allSatisfy(log -> assertThat(log).containsPattern("gigabytes: [1-9]"));
  }

  private static long availableBytes() throws IOException {
    String memory = Files.readString(Path.of("/proc/meminfo"));
    return Long.parseLong(memory.replaceAll("(?s).*MemAvailable:\\s*(\\d+).*", "$1")) << 10;
  }

  private Child listeningDealer() throws Exception {
    Child dealer = member("dealer", "dealAll");
    dealer.awaitLine("listening");
    return dealer;
  }

  private List<String> runParties(String script, String... flags) throws Exception {
    Child clinic = member("clinic", script, flags);
    Child lab = member("lab", script, flags);
    return List.of(clinic.exits(0), lab.exits(0));
  }
}
