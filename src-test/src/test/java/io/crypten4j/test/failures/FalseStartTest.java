package io.crypten4j.test.failures;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What can go wrong before a job runs gives an error that says which thing it was. */
class FalseStartTest extends Processes {
  @Test
  void aPartyNamesThoseWhoNeverStarted() throws Exception {
    assertThat(member("clinic", "once", "-Dconnect=1").exits(3))
        .contains("gave up after 1 s", "lab to connect", "dealer at 127.0.0.1");
  }

  @Test
  void aDealerForOneJobDoesNotWaitForEver() throws Exception {
    assertThat(crypten("dealer --cluster cluster.conf --once --timeout 0.5").exits(3))
        .contains("clinic and lab did not all connect within 0.5 s");
  }

  @Test
  void aTakenPortIsNamed() throws Exception {
    Member lab = cluster.cluster().member("lab");
    Member dealer = cluster.cluster().member("dealer");
    InetAddress host = InetAddress.getByName(lab.host());
    try (ServerSocket first = new ServerSocket(lab.port(), 1, host);
        ServerSocket second = new ServerSocket(dealer.port(), 1, host)) {
      Child dealing = member("dealer", "dealOne");
      assertThat(member("lab", "once").exits(2))
          .contains("lab cannot listen on 127.0.0.1:" + first.getLocalPort());
      assertThat(dealing.exits(2))
          .contains("dealer cannot listen on 127.0.0.1:" + second.getLocalPort());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"clinic", "dealer"})
  void aWrongCertificateIsNamed(String name) throws Exception {
    MemberKey other = MemberKey.generate(name);
    Files.delete(folder.resolve(name + ".key"));
    other.write(folder.resolve(name + ".key"));
    misinform(
        name, name, m -> Member.of(name, m.host(), m.port(), m.isDealer(), other.certificate()));
    member(name, name.equals("dealer") ? "dealOne" : "once");
    assertThat(member("lab", "once").exits(3))
        .contains("blames " + name, "showed a certificate that is not in the cluster file");
  }

  @Test
  void aPartyOfAnotherVersionIsToldSo() throws Exception {
    Child clinic = member("clinic", "once");
    member("dealer", "dealOne");
    for (String name : List.of("dealer", "clinic")) {
      try (Socket socket = RawPeer.dial(tls("lab").getSocketFactory(), at(name))) {
        RawPeer.sendHello(socket, 99);
        assertThat(new String(socket.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1))
            .contains("disagree on the wire version", "lab has '99'");
      }
    }
    assertThat(clinic.exits(3)).contains("blames lab", "the wire version");
  }

  @Test
  void aDealerOfAnotherVersionIsNamed() throws Exception {
    Member dealer = at("dealer");
    try (ServerSocket port =
        tls("dealer")
            .getServerSocketFactory()
            .createServerSocket(dealer.port(), 1, InetAddress.getByName(dealer.host()))) {
      ((SSLServerSocket) port).setNeedClientAuth(true);
      port.setSoTimeout((int) PATIENCE.toMillis());
      Child lab = member("lab", "once");
      try (Socket socket = port.accept()) {
        RawPeer.sendHello(socket, 99);
        assertThat(lab.exits(3)).contains("blames dealer", "the wire version", "dealer has '99'");
      }
    }
  }

  @Test
  void anotherPrecisionIsNamed() throws Exception {
    member("dealer", "dealOne").awaitLine("listening");
    for (Child party : List.of(member("clinic", "once"), member("lab", "once", "-Dbits=20"))) {
      assertThat(party.exits(3)).contains("fractional bits", "clinic has '16'", "lab has '20'");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"clinic", "lab"})
  void aMistypedFlagDoesNotLeaveTheOthersWaiting(String typist) throws Exception {
    String other = typist.equals("lab") ? "clinic" : "lab";
    Child dealer = member("dealer", "dealOne");
    dealer.awaitLine("listening");
    Child waiting = member(other, "once");
    waiting.awaitLine("is waiting for");
    Child mistaken = crypten("train --epochs many --cluster cluster.conf --as " + typist);
    assertThat(mistaken.exits(2)).contains("--epochs");
    assertThat(waiting.exits(3)).contains(typist + " stopped the job: it could not start");
    assertThat(dealer.exits(3)).contains("crypten: " + typist + " stopped the job");
  }

  @Test
  void strangersGarbageAndOversizedFramesAreDropped() throws Exception {
    Child clinic = member("clinic", "once");
    Child dealer = member("dealer", "dealOne");
    MemberKey.generate("stranger").write(folder.resolve("stranger.key"));
    byte[] garbage = new byte[4096];
    new Random(1).nextBytes(garbage);
    for (Member target : List.of(at("clinic"), at("dealer"))) {
      assertDropped(SocketFactory.getDefault(), target, garbage);
      assertDropped(tls("stranger").getSocketFactory(), target, garbage);
      SocketFactory known = tls("lab").getSocketFactory();
      assertDropped(known, target, RawPeer.frame(Integer.MAX_VALUE, garbage));
      assertDropped(known, target, RawPeer.frame(Integer.MIN_VALUE | garbage.length, garbage));
    }
    try (Socket mute = RawPeer.dial(SocketFactory.getDefault(), at("dealer"))) {
      assertThat(mute.isConnected()).isTrue();
      for (Child member : List.of(member("lab", "once"), clinic, dealer)) {
        member.exits(0);
      }
    }
  }

  private static void assertDropped(SocketFactory factory, Member target, byte[] bytes)
      throws Exception {
    try (Socket socket = RawPeer.dial(factory, target)) {
      try {
        socket.getOutputStream().write(bytes);
        assertThat(socket.getInputStream().readAllBytes())
            .as("a TLS alert at most")
            .hasSizeLessThan(16);
      } catch (IOException dropped) {
        assertThat(dropped).isNotInstanceOf(SocketTimeoutException.class);
      }
    }
  }

  private Member at(String name) {
    return cluster.cluster().member(name);
  }

  private SSLContext tls(String name) throws Exception {
    return RawPeer.tls(folder.resolve(name + ".key"), cluster.cluster().members());
  }
}
