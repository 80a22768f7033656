package io.crypten4j.data;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.prepare.DatasetOptions;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The names after {@code --ignore} and {@code --categorical} must be those of inputs. */
class ColumnChoicesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"DEALER", "SPDZ2K", "SIMULATE"})
  void equalListsMayNameAnyOwnersColumns(Protocol protocol) {
    check(protocol, List.of("U", "v"), List.of("v", "u"));
    assertThatThrownBy(() -> check(protocol, List.of("u", "w"), List.of("u", "w")))
        .hasMessageContaining("no owner has the column 'w'");
  }

  @Test
  void otherwiseEachNamesItsOwn() {
    check(Protocol.DEALER, List.of("u"), List.of());
    assertThatThrownBy(() -> check(Protocol.DEALER, List.of("u"), List.of("u", "v")))
        .hasMessageContaining("has no column 'u'");
  }

  @Test
  void theIdAndTheLabelAreRefused() {
    assertThatThrownBy(() -> check(Protocol.DEALER, List.of("Y"), List.of()))
        .hasMessageContaining("is the id or the label");
  }

  private void check(Protocol protocol, List<String> atA, List<String> atB) {
    List<Table> tables = List.of(Tables.of(folder, "u,y", "1,1"), Tables.of(folder, "v", "1"));
    Session.local(
        List.of("a", "b"),
        Settings.defaults().withProtocol(protocol),
        mpc -> {
          DatasetOptions options =
              Trainings.dataOf(
                  TrainingOptions.of("id", "y").withIgnored(mpc.self().rank() == 0 ? atA : atB));
          options
              .columns()
              .requireKnown(
                  mpc,
                  PartyLocal.make(mpc, party -> tables.get(party.rank()).csv()),
                  options::reserves);
        });
  }
}
