package consumer;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.crypten4j.core.Session;
import io.crypten4j.junit.MultiPartyTest;
import io.crypten4j.junit.RunIn;
import java.util.List;
import org.junit.jupiter.api.Test;

class LineTest {
  @Test
  void learnsInOneJvm() {
    Session.local(List.of("clinic", "lab"), LineTest::learns);
  }

  @MultiPartyTest(runIn = RunIn.PROCESSES, timeoutSeconds = 300)
  void learnsAcrossProcesses(Session mpc) {
    assertEquals(Integer.getInteger("expected.java"), Runtime.version().feature());
    assertEquals(
        Boolean.getBoolean("expected.vector"),
        ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent());
    learns(mpc);
  }

  private static void learns(Session mpc) {
    assertArrayEquals(new double[] {-0.5, -2.5, 3.5, 1.5}, Line.trainAndPredict(mpc), 0.01);
  }
}
