package io.crypten4j.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In a pool, spaces part the amounts and slashes the owners. */
@Tag("long")
class JointStatisticsTest {
  private static final MathContext PRECISE = new MathContext(150);

  @TempDir Path folder;

  private final List<String> notes = new CopyOnWriteArrayList<>();
  private final StatisticsOptions anyPool =
      StatisticsOptions.defaults().withInsecureMinAmounts(0).withNotes(notes::add);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1 2 / 4 100",
        "5 5 5 / 5 / 5",
        "0 0 / 0",
        "7 / / -3",
        "1 2 2 / 2 3 9",
        "-1000000000 / 1000000000",
        "-999999999.9999999999 / 1000000000",
        "0.1 0.2 / -0.3",
        "1000000000 1e-9 / -1000000000",
        "999999999.000000001 999999999.000000004 / 999999999.000000002",
        "1e-30 3e-30 / -2.5e-29 7.123456789012345e-30",
        "-12.5 -0.001 / -999999999.99 -40"
      })
  void matchesExactArithmetic(String pool) {
    assertExact(Protocol.SIMULATE, pool);
  }

  @ParameterizedTest
  @CsvSource({"DEALER,2", "THREE_PARTY,3", "TWO_PARTY,2"})
  void worksUnderEachProtocol(Protocol protocol, int owners) {
    assertExact(protocol, randomPool(new Random(1), owners, 50));
  }

  @Test
  void poolsAMillionRowsOfTenOwners() {
    assertExact(Protocol.DEALER, randomPool(new Random(2), 10, 100_000));
  }

  @Test
  void matchesExactArithmeticOnRandomPools() {
    Random random = new Random(3);
    for (int i = 0; i < 40; i++) {
      assertExact(
          Protocol.SIMULATE, randomPool(random, 2 + random.nextInt(4), 1 + random.nextInt(4)));
    }
  }

  @Test
  void trafficDoesNotDependOnTheAmounts() {
    Statistics few = run(Protocol.DEALER, files("1 2 3 /"));
    Statistics many = run(Protocol.DEALER, files(randomPool(new Random(4), 2, 500)));
    assertThat(List.of(many.rounds(), many.bytes(), many.dealerBytes()))
        .containsExactly(few.rounds(), few.bytes(), few.dealerBytes());
  }

  @Test
  void readsFilesAsPeopleSaveThem() {
    Statistics found =
        run(
            Protocol.SIMULATE,
            List.of(
                "Claims, north, 2024\n\nAmount\n1.000,5\n\nNA\n2,5\n",
                "vendor;amount\nTotal;(3,00)\nShell;\nShell;-\nEsso;10\n",
                "amount\n"));
    assertThat(found.count()).isEqualTo(4);
    assertThat(List.of(found.mean(), found.min(), found.median(), found.max()))
        .containsExactly(252.5, -3.0, 6.25, 1000.5);
    assertThat(String.join("\n", notes))
        .contains("skipped 1 missing cell", "skipped 1 blank row", "skipped 2 missing cells");
    found.write(folder.resolve("summary.json"));
    assertThat(Statistics.read(folder.resolve("summary.json"))).isEqualTo(found);
  }

  @Test
  void warnsOfATotalWithoutALabel() {
    assertThat(run(Protocol.SIMULATE, files("1 2 4 7 / 3")).count()).isEqualTo(5);
    assertThat(notes).singleElement().asString().contains("line 5 may be a total");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/", "3 /", "NA / NA 4"})
  void refusesTooFewAmounts(String pool) {
    assertThatThrownBy(() -> run(Protocol.SIMULATE, files(pool)))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("fewer than two");
  }

  @ParameterizedTest
  @CsvSource({
    "b;1000000000.0000000001,the limit is 1e9",
    "b;-2e9,the limit is 1e9",
    "b;1e-31,at least 1e-30",
    "b;1e-999999999,at least 1e-30",
    "b;1e-99999999999,exponent",
    "b;twelve,not a number",
    "Total;77,row of totals"
  })
  void onlyItsOwnerHearsOfABadAmount(String row, String cause) {
    List<Table> tables = tables(List.of("amount\n1\n", "who;amount\na;77\n" + row + "\n"));
    List<Throwable> errors = new CopyOnWriteArrayList<>();
    catchThrowable(
        () ->
            Session.local(
                List.of("p0", "p1"), mpc -> errors.add(catchThrowable(() -> reveal(mpc, tables)))));
    assertThat(errors).hasSize(2).doesNotContainNull();
    assertThat(errors.stream().map(Throwable::getMessage))
        .filteredOn(message -> message.contains(cause))
        .singleElement()
        .asString()
        .contains("line 3, column 'amount'");
  }

  private void assertExact(Protocol protocol, String pool) {
    List<BigDecimal> all =
        Stream.of(pool.strip().split("[ /]+")).map(BigDecimal::new).sorted().toList();
    int n = all.size();
    BigDecimal mean = divide(all.stream(), n);
    BigDecimal variance = divide(all.stream().map(x -> x.subtract(mean).pow(2)), n - 1);
    BigDecimal median = divide(Stream.of(all.get((n - 1) / 2), all.get(n / 2)), 2);
    Statistics found = run(protocol, files(pool));
    assertThat(found.count()).isEqualTo(n);
    assertRounded(found.mean(), mean);
    assertRounded(found.std(), variance.sqrt(PRECISE));
    assertRounded(found.min(), all.get(0));
    assertRounded(found.median(), median);
    assertRounded(found.max(), all.get(n - 1));
  }

  private static void assertRounded(double found, BigDecimal exact) {
    RoundingMode upwards = exact.signum() > 0 ? RoundingMode.HALF_UP : RoundingMode.HALF_DOWN;
    assertThat(found).isEqualTo(exact.round(new MathContext(12, upwards)).doubleValue());
  }

  private static BigDecimal divide(Stream<BigDecimal> terms, int divisor) {
    return terms.reduce(BigDecimal.ZERO, BigDecimal::add).divide(new BigDecimal(divisor), PRECISE);
  }

  /** Either sign, and sizes from 1e-9 to 1e9. */
  private static String randomPool(Random random, int owners, int rows) {
    List<String> parts = new ArrayList<>();
    for (int owner = 0; owner < owners; owner++) {
      parts.add(
          random
              .longs(rows, -100_000_000_000L, 100_000_000_000L)
              .mapToObj(digits -> BigDecimal.valueOf(digits, 2 + random.nextInt(18)).toString())
              .collect(Collectors.joining(" ")));
    }
    return String.join(" / ", parts);
  }

  private static List<String> files(String pool) {
    return Arrays.stream(pool.split("/", -1))
        .map(part -> "amount\n" + part.strip().replace(' ', '\n'))
        .toList();
  }

  private Statistics run(Protocol protocol, List<String> files) {
    List<Table> tables = tables(files);
    Map<String, Statistics> results =
        Session.localResults(
            IntStream.range(0, files.size()).mapToObj(i -> "p" + i).toList(),
            Settings.defaults().withProtocol(protocol),
            mpc -> reveal(mpc, tables));
    assertThat(
            results.values().stream()
                .map(s -> List.of(s.count(), s.mean(), s.std(), s.min(), s.median(), s.max()))
                .distinct())
        .hasSize(1);
    return results.get("p0");
  }

  private Statistics reveal(Session mpc, List<Table> tables) {
    return JointStatistics.reveal(mpc, party -> tables.get(party.rank()), "amount", anyPool);
  }

  private List<Table> tables(List<String> files) {
    List<Table> tables = new ArrayList<>();
    try {
      for (String text : files) {
        Path file = Files.writeString(folder.resolve(tables.size() + ".csv"), text);
        tables.add(Table.read(file, "amount"));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return tables;
  }
}
