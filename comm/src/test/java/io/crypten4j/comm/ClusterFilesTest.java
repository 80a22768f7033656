package io.crypten4j.comm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.spi.Credential;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterFilesTest {
  private final LoopbackCluster local = LoopbackCluster.create(List.of("lab", "clinic"), "dealer");
  @TempDir Path folder;

  @Test
  void clusterAndKeysComeBackAsWritten() throws IOException {
    Cluster cluster = Cluster.read(local.writeTo(folder));
    assertThat(cluster.members()).isEqualTo(local.cluster().members());
    assertThat(cluster.parties()).containsExactly("lab", "clinic");
    assertThat(cluster.dealer()).contains("dealer");

    MemberKey key = MemberKey.read(folder.resolve("lab.key"));
    assertThat(key).hasToString("MemberKey[lab]");
    assertThat(Credential.of(key).privateKey())
        .isEqualTo(Credential.of(local.key("lab")).privateKey());
    assertThat(key.certificate()).isEqualTo(cluster.member("lab").certificate());
    assertThat(Files.getPosixFilePermissions(folder.resolve("lab.key")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void readsAFileEditedOnWindows() throws IOException {
    Path file = local.writeTo(folder);
    String edited =
        Files.readString(file)
            .replaceFirst("127.0.0.1:\\d+", "[::1]:7000  # moved")
            .replace("\n", "\r\n");
    Files.writeString(file, (char) 0xFEFF + edited);
    assertThat(Cluster.read(file).member("lab").host()).isEqualTo("::1");
    assertThat(Cluster.read(file).member("lab").address()).isEqualTo("[::1]:7000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cluster 1|cluster 2|of version 2; this release reads version 1",
        "format.*|hello|is not a cluster file",
        "role = party|role = boss|line 5: the role is 'boss'; expected party or dealer",
        "role = party|#|line 4: [lab] lacks its 'role' line",
        "role = party|rol = party|line 5: expected [NAME]",
        "role = party|role = dealer|lab and dealer are both dealers",
        "address.*|role = party|line 6: [lab] gives its 'role' twice",
        "127.0.0.1:\\d+|somewhere|line 6: the address of lab is 'somewhere'; expected HOST:PORT",
        "127.0.0.1:\\d+|h:70000|the port of lab is 70000",
        "certificate = ....|certificate = |line 7: the certificate is damaged",
        "\\[lab]|[clinic]|distinct names",
        "\\[lab]|[../lab]|line 4: '../lab' cannot name a member",
      })
  void saysWhatIsWrongAndWhere(String pattern, String replacement, String message)
      throws IOException {
    Path file = local.writeTo(folder);
    Files.writeString(file, Files.readString(file).replaceFirst(pattern, replacement));
    assertThatThrownBy(() -> Cluster.read(file))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(file.toString(), message);
  }

  @Test
  void membersShareNeitherKeyNorAddress() {
    Member lab = local.cluster().member("lab");
    Member sameKey = Member.at("x", "x:1", false, lab.certificate());
    Member sameAddress = Member.at("x", lab.address(), false, local.key("clinic").certificate());
    assertThatThrownBy(() -> Cluster.of(List.of(lab, sameKey))).hasMessageContaining("share a key");
    assertThatThrownBy(() -> Cluster.of(List.of(lab, sameAddress)))
        .hasMessageContaining("share the address");
  }

  @ParameterizedTest
  @ValueSource(strings = {"address = none", "address = None", ""})
  void aMemberWithoutAnAddressIsOutboundOnly(String line) throws IOException {
    Path file = local.writeTo(folder);
    Files.writeString(file, Files.readString(file).replaceFirst("address.*", line));
    Cluster.read(file).write(file);
    assertThat(Cluster.read(file).member("lab"))
        .isEqualTo(Member.outboundOnly("lab", false, local.key("lab").certificate()));
    assertThat(file).content().contains("address = none");
  }

  @Test
  void neverOverwritesAKey() throws IOException {
    Path file = Files.writeString(folder.resolve("dealer.key"), "precious");
    assertThatThrownBy(() -> local.key("lab").write(file)).hasMessageContaining("already exists");
    assertThatThrownBy(() -> local.writeTo(folder)).hasMessageContaining("already exists");
    assertThat(file).hasContent("precious");
    assertThat(folder.toFile().list()).containsExactly("dealer.key");
  }

  @Test
  void errorsDoNotQuoteAKey() throws IOException {
    local.writeTo(folder);
    Path file = folder.resolve("lab.key");
    assertThatThrownBy(() -> Cluster.read(file)).hasMessageContaining("is not a cluster file");
    Files.writeString(file, Files.readString(file).replace("private-key = ", "private-key = !"));
    assertThatThrownBy(() -> MemberKey.read(file))
        .hasNoCause()
        .hasMessage(
            file + ", line 5: the private key is damaged; expected PKCS #8 in Base64, on one line");
  }
}
