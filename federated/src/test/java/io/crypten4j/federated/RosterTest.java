package io.crypten4j.federated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.MemberKey;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RosterTest {
  private final LoopbackRoster local =
      LoopbackRoster.create(List.of("b", "a"), "dealer", List.of("z", "y"));

  @Test
  void survivesItsFile(@TempDir Path folder) {
    Roster read = Roster.read(local.writeTo(folder));
    assertThat(read.fingerprint()).isEqualTo(local.roster().fingerprint());
    assertThat(read.servers()).containsExactly("b", "a");
    assertThat(read.clients()).containsExactly("y", "z");
    assertThat(read.server("a")).isEqualTo(local.roster().server("a"));
    ClientCard.of(MemberKey.read(folder.resolve("y.key"))).write(folder.resolve("y.card"));
    assertThat(ClientCard.read(folder.resolve("y.card"))).isEqualTo(read.client("y"));
  }

  @Test
  void writesNothingBesideAnEarlierKey(@TempDir Path folder) {
    MemberKey.generate("y").write(folder.resolve("y.key"));
    assertThatThrownBy(() -> local.writeTo(folder)).hasMessageContaining("y.key already exists");
    assertThat(folder.toFile().list()).containsExactly("y.key");
  }

  @Test
  void refusesClashes() {
    Cluster cluster = local.roster().cluster();
    ClientCard y = ClientCard.of(local.key("y"));
    assertThatThrownBy(() -> Roster.of(cluster, Map.of("dealer", 9), List.of()))
        .hasMessageContaining("is the dealer");
    assertThatThrownBy(() -> Roster.of(cluster, Map.of("a", 9, "b", 9), List.of()))
        .hasMessageContaining("in use");
    assertThatThrownBy(() -> Roster.of(cluster, Map.of("a", 9), List.of(y, y)))
        .hasMessageContaining("names y twice");
    ClientCard twin = new ClientCard("x", y.certificate());
    assertThatThrownBy(() -> Roster.of(cluster, Map.of("a", 9), List.of(y, twin)))
        .hasMessageContaining("share a key");
  }
}
