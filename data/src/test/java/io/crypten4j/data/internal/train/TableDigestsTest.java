package io.crypten4j.data.internal.train;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.data.Table;
import io.crypten4j.data.Tables;
import io.crypten4j.data.TrainingOptions;
import io.crypten4j.data.Trainings;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.prepare.ColumnChoices;
import io.crypten4j.data.internal.read.IdColumns;
import io.crypten4j.data.spi.ModelFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class TableDigestsTest {
  @TempDir Path folder;

  @Test
  void noSavedValueFollowsFromTheTableAlone() throws IOException {
    Table a = Tables.of(folder, "u,y", 20, row -> row + ",c" + row % 2);
    Table b = Tables.of(folder, "v", 20, row -> "" + row % 3);
    List<Map<String, String>> saves = new ArrayList<>();
    for (String name : List.of("first", "second")) {
      Path out = folder.resolve(name);
      new Trainings().train(TrainingOptions.of("id", "y").withEpochs(1).withFolder(out), a, b);
      saves.add(ModelFiles.saved(out, "b").orElseThrow().metadata());
      try (Stream<Path> files = Files.walk(out)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          assertThat(Files.readString(file, ISO_8859_1))
              .doesNotContain(
                  TableDigests.plainHash(Tables.csv(a)), TableDigests.plainHash(Tables.csv(b)));
        }
      }
    }
    for (String key : List.of("table of b", "preprocessing of b")) {
      assertThat(saves.get(0).get(key)).isNotEmpty().isNotEqualTo(saves.get(1).get(key));
    }
  }

  @Test
  void anOwnersNotesAloneDoNotConfirmItsTable() {
    Table table = Tables.of(folder, "v", "1", "2");
    Session.local(
        List.of("a", "b"),
        Settings.defaults(),
        mpc -> {
          TableDigests digests =
              new TableDigests(
                  mpc,
                  PartyLocal.make(mpc, p -> Tables.csv(table)),
                  new IdColumns(List.of("id"), false),
                  ColumnChoices.GUESSED);
          Map<String, String> own = digests.newNotes();
          Map<String, String> fresh = digests.newNotes();
          assertThat(digests.changed(own)).isEmpty();
          assertThat(digests.changed(mpc.self().rank() == 0 ? own : fresh))
              .contains(mpc.self().name());
        });
  }
}
