package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.comm.MemberKey;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.Roster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RenewalTest {
  @TempDir Path folder;

  @Test
  void initTakesALifetimeAndPrintsItsEnd() {
    Shell shell = new Shell(folder);
    String printed = shell.succeed("init member a --address h:1 --days 10 --out @").out();

    Instant end = MemberKey.read(folder.resolve("a.key")).certificate().getNotAfter().toInstant();
    assertThat(Duration.between(Instant.now(), end).plusHours(1).toDays()).isEqualTo(10);
    assertThat(printed).contains("expires on " + LocalDate.ofInstant(end, ZoneOffset.UTC));
    shell.succeed("init local x y --days 10 --out @/local");
    assertThat(
            MemberKey.read(folder.resolve("local/x.key")).certificate().getNotAfter().toInstant())
        .isBetween(end, end.plusSeconds(3600));
    shell.assertRefused("init client c --days 0 --out @", "--days is 0; expected 1 to 36500");
    shell.assertRefused("init client c --renew --out @", "c.key");
  }

  @Test
  void renewedCardsReplaceTheOldOnesInARoster() throws IOException {
    Shell shell = new Shell(folder);
    LoopbackRoster local = LoopbackRoster.create(List.of("a", "b"), null, List.of("ann", "bob"));
    Path file = local.writeTo(folder);
    shell.succeed("init member b --address h:2 --renew --out @");
    shell.succeed("init member a --address h:1 --renew --out @");
    shell.succeed("init client ann --renew --out @");
    shell.succeed(
        "init cluster @/%s @/%s --out @/new".formatted(renewed("a", "card"), renewed("b", "card")));

    shell.succeed(
        "roster renew @/%s --cluster @/new/cluster.conf --roster @/roster.conf"
            .formatted(renewed("ann", "card")));

    Roster roster = Roster.read(file);
    assertThat(roster.clients()).containsExactly("ann", "bob");
    assertThat(roster.server("a").port()).isEqualTo(local.roster().server("a").port());
    for (String name : List.of("a", "ann")) {
      X509Certificate old = MemberKey.read(folder.resolve(name + ".key")).certificate();
      X509Certificate listed =
          name.equals("a") ? roster.server(name).certificate() : roster.client(name).certificate();
      assertThat(old).isEqualTo(local.key(name).certificate()).isNotEqualTo(listed);
      assertThat(listed.getPublicKey()).isEqualTo(old.getPublicKey());
      assertThat(MemberKey.read(folder.resolve(renewed(name, "key"))).certificate())
          .isEqualTo(listed);
    }
    shell.assertRefused("roster renew --roster @/roster.conf", "new cards, or --cluster");
  }

  private String renewed(String name, String kind) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(file -> file.matches(name + "\\.\\d{4}-\\d\\d-\\d\\d\\." + kind))
          .findFirst()
          .orElseThrow();
    }
  }
}
