package io.crypten4j.test.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.spi.Sha256;
import io.crypten4j.core.internal.wire.SharesHeader;
import io.crypten4j.core.io.NpyTexts;
import io.crypten4j.data.DataException;
import io.crypten4j.data.Preprocessing;
import io.crypten4j.data.Statistics;
import io.crypten4j.data.Summary;
import io.crypten4j.data.Table;
import io.crypten4j.data.internal.pool.PooledSchema;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.serving.QuotaFile;
import io.crypten4j.test.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the fuzzers have found in the readers of tables, summaries, settings and trained models. */
class CraftedFilesTest {
  @TempDir Path folder;

  private void assertRefused(byte[] content, Function<Path, ?> reader, String cause)
      throws IOException {
    Path file = Files.write(folder.resolve("file"), content);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> reader.apply(file))
        .withMessageStartingWith(file.toString())
        .withMessageContaining(cause);
  }

  private static Table table(Path file) {
    return Table.read(file, "id");
  }

  @ParameterizedTest
  @CsvSource({
    "<v>1</v></c></row>, <v>2</v></c></row>",
    "<v>0</v>, <v>2000000000</v>",
    "\"C3\" t, \"ZZZZZZ3\" t"
  })
  void aCellCannotReferToATextOrAColumnThatIsNotThere(String old, String edited)
      throws IOException {
    assertRefused(
        WorkbookTarget.archive(WorkbookTarget.PARTS.replace(old, edited)),
        CraftedFilesTest::table,
        "is damaged");
  }

  @Test
  void aWorkbookWithAnotherDigitThanItsChecksumCoversIsDamaged() throws IOException {
    String intact = new String(WorkbookTarget.archive(WorkbookTarget.PARTS), ISO_8859_1);
    String other =
        new String(
            WorkbookTarget.archive(WorkbookTarget.PARTS.replace("0.125", "0.725")), ISO_8859_1);
    assertRefused(
        other.replace(firstChecksum(other), firstChecksum(intact)).getBytes(ISO_8859_1),
        CraftedFilesTest::table,
        "is damaged");
  }

  /** From the archive's directory, whose entries have it after 16 bytes. */
  private static String firstChecksum(String archive) {
    return archive.substring(archive.indexOf("PK\1\2") + 16).substring(0, 4);
  }

  @Test
  void aParquetPageCannotClaimMoreValuesThanAnArrayHolds() throws IOException {
    String file =
        HexFormat.of()
            .formatHex(Files.readAllBytes(Path.of("src/test/resources/fuzz/deltas.parquet")));
    // The ids' encoding starts with the sizes of a block and of its parts, and the number of
    // values.
    assertThat(file).contains("80020404020200000000");
    assertRefused(
        HexFormat.of().parseHex(file.replace("80020404020200000000", "800204c0ffffff070202")),
        CraftedFilesTest::table,
        "is damaged");
  }

  private static byte[] edited(String sample, String pattern, String replacement)
      throws IOException {
    return Files.readString(Samples.at(sample))
        .replaceFirst(pattern, replacement)
        .getBytes(ISO_8859_1);
  }

  @Test
  void jsonThatIsNoUtf8OrLacksAFigureIsRefusedByName() throws IOException {
    String summary = "0.2.0/joined/trees/summary.json";
    String cause = "is not a training's summary";
    assertRefused(edited(summary, "rows", "röws"), Summary::read, cause);
    assertRefused(edited(summary, "1\\.0", "\"n/a\""), Summary::read, cause);
    assertRefused(edited(summary, "\"log_loss\"", "\"other\""), Summary::read, cause);
    assertRefused(
        edited(summary, "\"guessing\"", "\"guessing\": {}, \"other\""), Summary::read, cause);
    assertRefused(
        edited("0.1.0/stats/summary.json", "mean", "mëan"), Statistics::read, "is not a summary");
  }

  @Test
  void aPreprocessingWithAnImpossibleValueIsDamaged() throws IOException {
    String joined = "0.2.0/joined/trees/clinic/preprocessing.json";
    String pooled = "0.2.0/pooled/trees/clinic/preprocessing.json";
    assertRefused(edited(joined, "50\\.35", "\"private\""), Preprocessing::read, "is damaged");
    assertRefused(edited(joined, "0\\.375", "1e308"), Preprocessing::read, "is damaged");
    assertRefused(edited(pooled, "\"label\"", "\"other\""), PooledSchema::read, "is damaged");
    assertRefused(
        edited(pooled, "\"inputs\": 3", "\"inputs\": -3"), PooledSchema::read, "is damaged");
  }

  @Test
  void aRosterMayHaveTheNoBreakSpacesOfAMail() throws IOException {
    Path sample = Samples.at("0.1.0/roster.conf");
    Path pasted =
        Files.writeString(
            folder.resolve("roster.conf"), Files.readString(sample).replace(' ', '\u00A0'));
    assertThat(Roster.read(pasted).fingerprint()).isEqualTo(Roster.read(sample).fingerprint());
  }

  @Test
  void aFileThatHoldsNoUsableTextsSaysWhatItHolds() throws IOException {
    assertRefused(
        NpyTextsTarget.npy("|O", "(1,)", ""),
        NpyTexts::read,
        "but Python objects; save it from array.astype(str)");
    assertRefused(NpyTextsTarget.npy("|S1", "(1,)", "ö"), NpyTexts::read, "bytes in UTF-8");
    byte[] records =
        new String(NpyTextsTarget.npy("(", "(1,)", ""), ISO_8859_1)
            .replace("'('", "[()")
            .getBytes(ISO_8859_1);
    assertRefused(records, NpyTexts::read, "holds no texts, which the model takes, but records");
  }

  @Test
  void aQuotaCannotPassTheLimit() throws IOException {
    String text = "crypten4j quota 1\nclient ward 9999999999999999\n";
    assertRefused(
        (text + "sha256 " + Sha256.hex(text) + "\n").getBytes(ISO_8859_1),
        file -> QuotaFile.open(file).clients(),
        "is damaged");
  }

  @ParameterizedTest
  @CsvSource({
    "joined/trees, thresholds",
    "joined/trees, linear.0.bias",
    "joined/mlp, 2.weight",
    "pooled/trees, pool.scales",
    "pooled/trees, pool.gains"
  })
  void aModelThatLacksATensorIsDamaged(String run, String tensor) throws IOException {
    TrainedModelTarget target = new TrainedModelTarget(folder);
    SharesHeader.Builder header = header(run, "model.shares");
    header.getTensorsBuilderList().stream()
        .filter(each -> each.getName().equals(tensor))
        .forEach(each -> each.setName("other"));
    assertThatThrownBy(() -> target.predict(run + "-simulated", header.build()))
        .isInstanceOf(DataException.class)
        .hasMessageContainingAll("is damaged", tensor);
  }

  @Test
  void aPoolWhoseScalesArePlainIsDamaged() throws IOException {
    TrainedModelTarget target = new TrainedModelTarget(folder);
    SharesHeader.Builder header = header("pooled/trees", "model.shares");
    header.getTensorsBuilderList().stream()
        .filter(each -> each.getName().equals("pool.label"))
        .forEach(each -> each.setSecret(false));
    assertThatThrownBy(() -> target.predict("pooled/trees-simulated", header.build()))
        .hasMessageContainingAll("is damaged", "pool.label");
  }

  @ParameterizedTest
  @CsvSource({"position, x", "position, -1", "note.hidden, many", "note.preprocessing-rules, x"})
  void aCheckpointWithAnImpossibleNoteIsDamaged(String note, String value) throws IOException {
    TrainedModelTarget target = new TrainedModelTarget(folder);
    SharesHeader header =
        header("joined/mlp", "checkpoints/checkpoint-2.shares").putMetadata(note, value).build();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> target.resume("joined/mlp-simulated", header))
        .withMessageContaining("damaged");
  }

  private static SharesHeader.Builder header(String run, String file) {
    return StoredShares.read(Samples.at("0.2.0/" + run + "-simulated/clinic/" + file))
        .header()
        .toBuilder();
  }
}
