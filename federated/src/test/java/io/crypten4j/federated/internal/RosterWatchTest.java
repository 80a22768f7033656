package io.crypten4j.federated.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.Roster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RosterWatchTest {
  private final Roster roster =
      LoopbackRoster.create(List.of("a", "b"), null, List.of("ann", "bob")).roster();
  private final List<List<String>> used = new ArrayList<>();

  @TempDir Path folder;

  @Test
  void aFileThatIsBeingWrittenOrIsBadChangesNothing() throws IOException {
    Path file = folder.resolve("roster.conf");
    roster.write(file);
    String whole = Files.readString(file);
    try (RosterWatch watch = new RosterWatch(file, next -> used.add(next.clients()))) {
      lookThrice(watch);
      Files.writeString(file, whole.substring(0, whole.indexOf("[bob]")));
      watch.look();
      for (String bad :
          List.of(
              "",
              "nonsense",
              whole.substring(0, whole.length() - 30),
              whole + "[eve]\nrole = client\n",
              whole.replace("[bob]", "[ann]"))) {
        Files.writeString(file, bad);
        lookThrice(watch);
      }
      Files.delete(file);
      lookThrice(watch);
      assertThat(used).containsExactly(List.of("ann", "bob"));
      roster.withoutClient("ann").write(file);
      lookThrice(watch);
      assertThat(used).containsExactly(List.of("ann", "bob"), List.of("bob"));
    }
  }

  private static void lookThrice(RosterWatch watch) {
    for (int i = 0; i < 3; i++) {
      watch.look();
    }
  }
}
