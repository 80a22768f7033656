package io.crypten4j.test.failures;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Member;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command line in a network with forwarded ports, a proxy and names of several addresses. */
class CompanyNetworkTest extends Processes {
  private static final String TRAIN = " --cluster cluster.conf --id id --label y --epochs 1";

  @Test
  void aBankWithoutAPortTrainsThroughAProxyAndBreaks() throws Exception {
    try (Relay relay = new Relay();
        Proxy proxy = new Proxy()) {
      Random random = new Random(1);
      relay.plan(() -> new Relay.Cut(3000 + random.nextInt(100_000), Relay.Fault.RESET));
      Member lab = cluster.cluster().member("lab");
      Member dealer = cluster.cluster().member("dealer");
      crypten("init member bank --outbound-only").exits(0);
      Cluster.of(List.of(proxy.to(relay.to(lab)), proxy.to(relay.to(dealer))))
          .write(folder.resolve("two.card"));
      Files.delete(folder.resolve("cluster.conf"));
      assertThat(crypten("init cluster bank.card two.card").exits(0))
          .contains("bank, a party that is outbound only");
      writeTable("bank.csv", "id,v,y", row -> row % 7 + "," + row % 2);
      writeTable("lab.csv", "id,w", row -> "" + row % 5);

      List<Child> members =
          List.of(
              crypten("dealer --cluster cluster.conf --once --listen " + dealer.address()),
              crypten(
                  "train --as bank --data bank=bank.csv --out at-bank" + TRAIN,
                  "env",
                  "CRYPTEN_PROXY=" + proxy.url("http", Proxy.LOGIN)),
              crypten(
                  "train --as lab --data lab=lab.csv --out at-lab --listen %s --proxy %s%s"
                      .formatted(lab.address(), proxy.url("socks5", Proxy.LOGIN), TRAIN)));
      for (Child member : members) {
        member.exits(0);
      }
      assertThat(members.get(1).log()).contains("bank has resumed its link to");
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          assertThat(file).content(StandardCharsets.ISO_8859_1).doesNotContain("sesame");
        }
      }
    }
  }

  /** The first address refuses, the second takes the call and says nothing, and the third works. */
  @Test
  void everyAddressOfANameIsTried() throws Exception {
    int port = cluster.cluster().member("clinic").port();
    try (Socket dead = new Socket();
        Sockets blackHole = new Sockets()) {
      dead.bind(new InetSocketAddress("127.0.0.2", port));
      CompletableFuture<Boolean> tried = new CompletableFuture<>();
      blackHole.listen("127.0.0.3", port, caller -> tried.complete(true));
      Files.writeString(
          folder.resolve("hosts"),
          "127.0.0.2 the_clinic\n127.0.0.3 the_clinic\n127.0.0.1 the_clinic\n");
      misinform(
          "lab", "clinic", m -> Member.of("clinic", "the_clinic", port, false, m.certificate()));
      for (Child member : all("once", "-Djdk.net.hosts.file=hosts")) {
        member.exits(0);
      }
      assertThat(tried).isCompleted();
    }
  }

  /** Through a relay, only the new process shows that the old one is gone. */
  @ParameterizedTest
  @ValueSource(strings = {"clinic", "dealer"})
  void aRestartedMemberEndsTheOldJobWithoutAnyTimeOut(String victim) throws Exception {
    try (Relay relay = new Relay()) {
      misinform("lab", "clinic", relay::to);
      PARTIES.forEach(party -> misinform(party, "dealer", relay::to));
      List<Child> members = new ArrayList<>(all("forever"));
      members.get(0).awaitLine("running");
      members.get(1).awaitLine("running");
      members.remove(MEMBERS.indexOf(victim)).process().destroyForcibly().waitFor();
      member(victim, victim.equals("dealer") ? "dealOne" : "forever");
      for (Child member : members) {
        assertThat(member.exits(3)).contains("blames " + victim, "which has started anew");
      }
    }
  }

  private void writeTable(String name, String header, IntFunction<String> cells)
      throws IOException {
    Stream<String> rows =
        IntStream.range(0, 40).mapToObj(row -> "r" + row + "," + cells.apply(row));
    Files.write(folder.resolve(name), Stream.concat(Stream.of(header), rows).toList());
  }
}
