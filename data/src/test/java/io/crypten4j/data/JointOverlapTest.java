package io.crypten4j.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import java.io.IOException;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class JointOverlapTest {
  private static final List<String> NAMES = List.of("a", "b", "c");
  private static final OverlapOptions BOTH =
      OverlapOptions.of("id").withGroupBy("g").withColumn("x");

  @TempDir Path folder;

  private Table table(String header, int rows, IntFunction<String> line) {
    return Tables.parse(
        folder,
        IntStream.range(0, rows)
            .mapToObj(line)
            .collect(Collectors.joining("\n", header + "\n", "\n")));
  }

  /** The last party is the recipient. */
  private static Overlap run(Protocol protocol, OverlapOptions options, Table... tables) {
    String recipient = NAMES.get(tables.length - 1);
    Map<String, Optional<Overlap>> results =
        Session.localResults(
            NAMES.subList(0, tables.length),
            Settings.defaults().withProtocol(protocol),
            mpc -> JointOverlap.revealTo(mpc, recipient, me -> tables[me.rank()], options));
    assertThat(results.values().stream().flatMap(Optional::stream))
        .hasSize(protocol == Protocol.SIMULATE ? results.size() : 1);
    return Objects.requireNonNull(results.get(recipient)).orElseThrow();
  }

  private static List<String> lines(Overlap overlap) {
    return overlap.groups().stream()
        .map(g -> g.name() + " " + g.count() + g.sum().map(sum -> " " + sum).orElse(""))
        .toList();
  }

  private static List<String> lines(OverlapOptions options, Table... tables) {
    return lines(run(Protocol.DEALER, options, tables));
  }

  @ParameterizedTest
  @EnumSource(names = {"DEALER", "THREE_PARTY", "SIMULATE"})
  void sumsEveryRowOfTheIdsThatAllHoldToTheCent(Protocol protocol) {
    Table amounts =
        table(
            "id,x",
            120,
            i -> i % 40 + "," + (i < 40 ? "900000000000000.01" : i < 80 ? "-0.05" : "NA"));
    Table groups = table("id,g", 50, i -> "0" + (49 - i) + (i % 2 == 0 ? ",odd" : ",\u00e9ven"));
    Table third = table("id,z", 30, i -> i + 15 + ",1");
    assertThat(lines(run(protocol, BOTH, amounts, groups, third)))
        .containsExactly("odd 26 11699999999999999.48", "\u00e9ven 24 10799999999999999.52");
  }

  @Test
  @Tag("long")
  void runsWithoutADealer() {
    assertThat(
            lines(
                run(
                    Protocol.TWO_PARTY,
                    BOTH,
                    table("id,g", 15, i -> i + ",u"),
                    table("id,x", 12, i -> i + ",-1.5"))))
        .containsExactly("u 12 -18");
  }

  @Test
  void anOwnerOfGroupsAndAmountsMayHaveAnIdInSeveralGroups() {
    Table sales =
        table("id,g,x", 121, i -> i == 120 ? ",2,7" : i % 20 + "," + (i < 80 ? "10,1.5" : "2,-2"));
    assertThat(lines(BOTH, table("id,z", 30, i -> i + 8 + ",1"), sales))
        .containsExactly("2 24 -48", "10 48 72");
  }

  @Test
  void groupsAndAmountsAreOptional() throws IOException {
    Table a = table("id,x", 30, i -> i + ",0.25");
    Table b = table("id,g", 30, i -> i + 5 + (i < 12 ? ",=cmd" : ",v"));
    assertThat(lines(OverlapOptions.of("id"), a, b)).containsExactly("all 25");
    Path file = folder.resolve("groups.csv");
    run(Protocol.DEALER, OverlapOptions.of("id").withColumn("x"), a, b).write(file);
    assertThat(Files.readString(file)).isEqualTo("group,count,sum,mean\nall,25,6.25,0.25\n");
    run(Protocol.DEALER, OverlapOptions.of("id").withGroupBy("g"), a, b).write(file);
    assertThat(Files.readString(file)).isEqualTo("group,count,sum,mean\n'=cmd,12,,\nv,13,,\n");
  }

  /** Each group has 20 ids, of which so many match. */
  @ParameterizedTest
  @CsvSource({
    "10 15 12, p 10;q 15;r 12",
    "9 15 12, q 15",
    "0 15 12, q 15",
    "9 1 12 10, r 12;s 10",
    "4 5 12 10, r 12",
    "9 0, ''"
  })
  void smallGroupsAreWithheldAndNeverLeftAloneBesideATotal(String matches, String released) {
    int[] counts = Arrays.stream(matches.split(" ")).mapToInt(Integer::parseInt).toArray();
    Table groups = table("id,g", 20 * counts.length, i -> i + "," + "pqrs".charAt(i / 20));
    Table other =
        table("id,z", 20 * counts.length, i -> (i % 20 < counts[i / 20] ? "" : "no") + i + ",1");
    assertThat(String.join(";", lines(OverlapOptions.of("id").withGroupBy("g"), groups, other)))
        .isEqualTo(released);
  }

  @Test
  void theLimitIsOnDistinctIdsWithAnAmount() {
    Table groups = table("id,g", 20, i -> i + ",u");
    assertThat(lines(BOTH, groups, table("id,x", 90, i -> i % 9 + ",1"))).isEmpty();
    assertThat(lines(BOTH, groups, table("id,x", 20, i -> i + (i < 9 ? ",1" : ",")))).isEmpty();
    // One id in twelve small groups is still one id beside a total.
    Table sales = table("id,g,x", 32, i -> i < 20 ? i + ",u,1" : "0,g" + i + ",5");
    assertThat(lines(BOTH, sales, table("id,z", 20, i -> i + ",1"))).isEmpty();
  }

  @Test
  void rowsWithoutAGroupAreNeverReleased() {
    Table groups = table("id,g", 24, i -> i + (i < 12 ? ",u" : ","));
    assertThat(lines(BOTH, groups, table("id,x", 24, i -> i + ",1"))).containsExactly("u 12 12");
  }

  @Test
  void refusesWhatIsAmbiguous() {
    Table groups = table("id,g", 3, i -> i + ",u");
    Table amounts = table("id,x", 3, i -> i + ",1");
    assertThatThrownBy(() -> lines(BOTH, groups, groups)).hasMessageContaining("no owner's table");
    assertThatThrownBy(() -> lines(BOTH, groups, amounts, groups))
        .hasMessageContaining("a and c each have that column");
    assertThatThrownBy(() -> lines(BOTH, table("id,g", 3, i -> "7,u"), amounts))
        .hasMessageContaining("the id repeats");
    assertThatThrownBy(() -> lines(BOTH, groups, table("id,x", 1, i -> "1,2e18")))
        .hasMessageContaining("too large");
    assertThatThrownBy(() -> run(Protocol.SPDZ2K, BOTH, groups, amounts))
        .hasMessageContaining("cannot protect");
  }

  @Test
  @Tag("long")
  void givesTheFiguresOfPandas() {
    Path data = Path.of("../../shared/data/overlap");
    assumeTrue(Files.isDirectory(data));
    Overlap overlap =
        run(
            Protocol.DEALER,
            OverlapOptions.of("id").withGroupBy("region").withColumn("charges"),
            Table.read(data.resolve("bank.csv"), "id"),
            Table.read(data.resolve("insurer.csv"), "id"));
    assertThat(overlap.groups())
        .map(g -> g.count() + " " + g.mean().orElseThrow().setScale(2, RoundingMode.HALF_EVEN))
        .containsExactly("127 12449.81", "127 13509.92", "139 13644.70", "132 12060.75");
  }
}
