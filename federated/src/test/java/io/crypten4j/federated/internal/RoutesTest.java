package io.crypten4j.federated.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.spi.ChildJvm;
import io.crypten4j.comm.spi.ChildJvms;
import io.crypten4j.comm.spi.FreePorts;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.Roster;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@SuppressWarnings("try")
class RoutesTest {
  private static final String HOST = "score_server.test";

  private final MemberKey serverKey = MemberKey.generate("a");
  private final MemberKey clientKey = MemberKey.generate("c");
  private final int port = FreePorts.next();

  private Roster roster(int publicPort) {
    return Roster.of(
        Cluster.of(List.of(Member.of("a", HOST, 1, false, serverKey.certificate()))),
        Map.of("a", publicPort),
        List.of(ClientCard.of(clientKey)));
  }

  private AttestedServer serve(Roster roster, MemberKey key, String host) {
    return AttestedServer.start(
        roster.withListenAddress("a", host + ":" + port), key, "job", 1 << 16);
  }

  private void attest(Roster roster) {
    try (AttestedChannel channel =
        AttestedChannel.to(roster, clientKey, "a", new Policy("job", null), 1 << 16)) {
      channel.attest(Duration.ofMinutes(2));
    }
  }

  @Test
  void badAddressesAreRefusedWithoutQuotingAPassword() {
    Roster roster = roster(443);
    for (String url :
        List.of("ftp://ann:guess@h:1", "http://ann:guess@h", "socks5://h:65536", "")) {
      assertThatThrownBy(() -> roster.withProxy(url))
          .hasMessageContaining("the proxy's URL")
          .hasMessageNotContaining("guess");
    }
    assertThatThrownBy(() -> roster.withListenAddress("a", "nowhere"))
        .hasMessageContaining("expected HOST:PORT");
    assertThat(roster.withListenAddress("a", "7001").listenAddress("a"))
        .contains(new InetSocketAddress("0.0.0.0", 7001));
    assertThat(roster.withProxy("h:1").withoutClient("c").proxy()).contains("h:1");
  }

  /** Only a new JVM takes its names from a file. Only Linux has all these loopback addresses. */
  @Tag("long")
  @Test
  @EnabledOnOs(OS.LINUX)
  void everyAddressOfANameIsTried() throws IOException {
    try (ChildJvms jvms = ChildJvms.open()) {
      Path hosts =
          Files.write(
              jvms.folder().resolve("hosts"),
              Stream.of(2, 3, 1).map(last -> "127.0.0." + last + " " + HOST).toList());
      ChildJvm child =
          jvms.start(List.of("-Xmx256m", "-Djdk.net.hosts.file=" + hosts), getClass(), List.of());

      assertThat(child.onExit().join().status()).isZero();
    }
  }

  /** The first address is closed, the second has another server, and the third is right. */
  public static void main(String[] arguments) throws IOException {
    RoutesTest test = new RoutesTest();
    RoutesTest other = new RoutesTest();
    Roster roster = test.roster(test.port);
    try (Socket closed = new Socket();
        AttestedServer wrong = test.serve(other.roster(test.port), other.serverKey, "127.0.0.3");
        AttestedServer right = test.serve(roster, test.serverKey, "127.0.0.1")) {
      closed.bind(new InetSocketAddress("127.0.0.2", test.port));
      test.attest(roster);
    }
    System.exit(0);
  }
}
