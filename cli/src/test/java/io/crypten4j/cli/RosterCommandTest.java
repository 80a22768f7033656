package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.cli.spi.Commands;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.serving.InputRange;
import io.crypten4j.federated.serving.LocalService;
import io.crypten4j.federated.serving.ServedModel;
import io.crypten4j.federated.serving.ServerOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RosterCommandTest {
  @TempDir Path folder;
  private final LoopbackRoster local =
      LoopbackRoster.create(List.of("a", "b"), "dealer", List.of("ann"));
  private Path file;
  private String card;

  @BeforeEach
  void writeFiles() {
    file = local.writeTo(folder);
    new Shell(folder).succeed("init client ward --out @");
    card = folder.resolve("ward.card").toString();
  }

  @Test
  void aChangeIsMadeWholeOrNotAtAll() {
    assertThat(roster("add", card).out()).contains(ClientCard.read(Path.of(card)).fingerprint());
    assertThat(roster("add", card).err()).contains("names ward twice");
    assertThat(roster("remove", "ann", "nobody").err()).contains("no client 'nobody'");
    assertThat(roster("remove", "a").status()).isEqualTo(2);
    assertThat(Roster.read(file).clients()).containsExactly("ann", "ward");
    assertThat(roster("remove", "ann").status()).isZero();
    assertThat(roster("list").out())
        .contains("ward", local.roster().membersFingerprint())
        .doesNotContain("ann");
  }

  @Tag("long")
  @Test
  void aRunningServiceFollowsTheRosterAndTheQuotaFile() throws Exception {
    Shell shell = new Shell(folder);
    shell.writeModel(1);
    Path quotas = folder.resolve("a.quota");
    ServedModel model =
        ServedModel.of(folder.resolve("m.onnx"))
            .withRange(new InputRange(0, 1))
            .withQuota(1)
            .withQuotaFile(quotas);
    String client = "query --roster @/roster.conf --as ward ";
    String query = client + "--input input=@/x.npy --out @/out";
    try (LocalService service = LocalService.start(local, model, ServerOptions.forJob("job"))) {
      service.servers().forEach(server -> server.followRoster(file));
      roster("add", card);
      while (shell.run(query).status() == 3) {
        Thread.sleep(100);
      }
      shell.assertRefused(query, "0 of 1 rows are left");
      assertThat(
              Output.of(
                      () -> Commands.execute(new QuotaCommand(), quotas.toString(), "--set=ward=5"))
                  .out())
          .contains("ward has used 1 of 5 rows");
      shell.succeed(query);
      assertThat(shell.succeed(client + "--show-quota").out()).contains("3 of 5 rows are left");
      Files.copy(file, folder.resolve("own.conf"));
      roster("remove", "ward");
      while (!shell
          .run("query --roster @/own.conf --as ward --show-quota")
          .err()
          .contains("must list")) {
        Thread.sleep(100);
      }
    }
  }

  private Output roster(String... words) {
    String[] arguments =
        Stream.concat(Stream.of(words), Stream.of("--roster=" + file)).toArray(String[]::new);
    return Output.of(() -> Commands.execute(new RosterCommand(), arguments));
  }
}
