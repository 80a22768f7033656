package io.crypten4j.comm.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.comm.internal.Wire.Hello;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a peer is given up before the time-out. No socket is opened. */
class SignsOfDeathTest {
  private static final long SECOND = 1_000_000_000;

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, 127.0.0.2, 7000, 50000, LOCAL",
    "192.0.2.1, 192.0.2.1, 7000, 50000, LOCAL",
    "192.0.2.1, 192.0.2.2, 7000, 50000, DIRECT",
    "127.0.0.1, 127.0.0.1, 7000, 50001, RELAYED",
    "192.0.2.1, 192.0.2.2, 7001, 50000, RELAYED",
  })
  void aRelayShowsInThePorts(
      String own, String peer, int itsPort, int ourPortThere, Passage expected) {
    Hello theirs = Hello.newBuilder().setLocalPort(itsPort).setRemotePort(ourPortThere).build();
    assertThat(
            Passage.of(
                new InetSocketAddress(own, 50_000), new InetSocketAddress(peer, 7000), theirs))
        .isEqualTo(expected);
  }

  @Test
  void onlyUnbrokenRefusalsFromThePeersOwnHostCount() {
    Refusals refusals = new Refusals(Duration.ofSeconds(30), 0);
    assertThat(refusals.proveDeath(true, Passage.RELAYED, 20 * SECOND)).isFalse();
    assertThat(refusals.proveDeath(true, Passage.DIRECT, 29 * SECOND)).isFalse();
    assertThat(refusals.proveDeath(false, Passage.DIRECT, 31 * SECOND)).isFalse();
    assertThat(refusals.proveDeath(true, Passage.DIRECT, 40 * SECOND)).isFalse();
    assertThat(refusals.proveDeath(true, Passage.DIRECT, 41 * SECOND)).isTrue();
  }
}
