package embedded;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Session;
import io.crypten4j.junit.MultiPartyTest;
import io.crypten4j.junit.RunIn;

class PartiesTest {
  @MultiPartyTest(timeoutSeconds = 300)
  void comparesInThreads(Session mpc) {
    assertEquals(3, Tensor.secret(mpc.party(0), () -> NnCheck.ROWS).gt(0.3).sum().reveal().item());
  }

  @MultiPartyTest(runIn = RunIn.PROCESSES, timeoutSeconds = 300)
  void comparesInProcesses(Session mpc) {
    comparesInThreads(mpc);
  }
}
