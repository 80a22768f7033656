package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.MemberKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InitCommandTest {
  @TempDir Path folder;

  @Test
  void cardsMergeIntoAClusterWithoutAnyKey() throws IOException {
    Output lab = crypten("init member lab --address lab.example:7000 --out DIR/lab");
    crypten("init member clinic --address [2001:db8::1]:7000 --out DIR/clinic");
    crypten("init member notary --address 192.0.2.1:7001 --dealer --out DIR/notary");
    Output merged =
        crypten(
            "init cluster DIR/lab/lab.card DIR/notary/notary.card DIR/clinic/clinic.card --out DIR");

    assertThat(merged.status()).isZero();
    Cluster cluster = Cluster.read(folder.resolve("cluster.conf"));
    assertThat(cluster.parties()).containsExactly("lab", "clinic");
    assertThat(cluster.dealer()).contains("notary");
    assertThat(cluster.member("lab").certificate())
        .isEqualTo(MemberKey.read(folder.resolve("lab/lab.key")).certificate());
    assertThat(lab.out()).contains(cluster.member("lab").fingerprint());
    assertThat(merged.out()).contains(cluster.member("lab").fingerprint());
    assertThat(Files.readString(folder.resolve("lab/lab.card"))).doesNotContain("private-key");
  }

  @Test
  void localClusterIsWholeAndNeverReplaced() throws IOException {
    assertThat(crypten("init local a b --out DIR").status()).isZero();
    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("cluster.conf", "a.key", "b.key", "dealer.key");
    String key = Files.readString(folder.resolve("a.key"));
    assertThat(crypten("init local a b --out DIR").status()).isEqualTo(2);
    assertThat(crypten("init member a --address h:1 --out DIR").status()).isEqualTo(2);
    assertThat(crypten("init cluster DIR/cluster.conf --out DIR").status()).isEqualTo(2);
    assertThat(folder.resolve("a.key")).hasContent(key);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "init|The commands are",
        "nonsense|nonsense",
        "init member a --out DIR|--address",
        "init member a --address nowhere --out DIR|expected HOST:PORT",
        "init member ../a --address h:1 --out DIR|cannot name a member",
        "init local a --out DIR|at least two parties",
        "init local a a --out DIR|distinct names",
        "init cluster DIR/a.card --out DIR|a.card: no such file",
      })
  void badInputGetsAShortErrorAndWritesNothing(String command, String message) {
    Output output = crypten(command);
    assertThat(output.status()).isEqualTo(2);
    assertThat(output.err()).startsWith("crypten: ").contains(message);
    assertThat(output.err().lines()).hasSizeBetween(1, 2);
    assertThat(output.out()).isEmpty();
    assertThat(folder).isEmptyDirectory();
  }

  private Output crypten(String command) {
    String[] args =
        Arrays.stream(command.split(" "))
            .map(word -> word.replace("DIR", folder.toString()))
            .toArray(String[]::new);
    return Output.of(() -> Crypten.run(args));
  }
}
