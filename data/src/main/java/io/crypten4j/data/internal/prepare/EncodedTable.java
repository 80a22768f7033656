package io.crypten4j.data.internal.prepare;

import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.spi.Announced;
import io.crypten4j.data.internal.read.CsvTable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One owner's table, checked and encoded. Whatever is wrong with a file shows while this is made.
 *
 * @param rawColumns the columns that a revealed model takes, in order
 */
public record EncodedTable(
    List<String> rawColumns,
    TablePreprocessing preprocessing,
    PlainTensor features,
    @Nullable PlainTensor targets) {
  /**
   * All that the other parties learn of the table.
   *
   * @param outputs 0 without the label, 1 for regression, or else the number of classes
   */
  public record Widths(int inputs, int outputs) {
    public static Widths of(TablePreprocessing fitted) {
      return new Widths(fitted.width(), fitted.hasLabel() ? fitted.label().width() : 0);
    }

    /** One party's, among all that were announced. */
    public static Widths decode(Party sender, List<byte[]> byRank) {
      ByteBuffer buffer = Announced.bytes(sender, 2 * Integer.BYTES, byRank.get(sender.rank()));
      Widths widths = new Widths(buffer.getInt(), buffer.getInt());
      if (widths.inputs < 0 || widths.outputs < 0 || widths.outputs > Label.MAX_CLASSES) {
        throw Announced.malformed(sender);
      }
      return widths;
    }

    public byte[] encode() {
      return ByteBuffer.allocate(2 * Integer.BYTES).putInt(inputs).putInt(outputs).array();
    }
  }

  public static EncodedTable of(CsvTable table, DatasetOptions options, PreprocessingRules rules) {
    Split split = Split.of(table, options);
    TablePreprocessing fitted = TablePreprocessing.fit(table, options, rules, split.training());
    Set<String> used =
        fitted.fittedColumns().stream().map(Feature::column).collect(Collectors.toSet());
    // Unused numbers are kept, so that a table of numbers fits the model as it is.
    List<String> raw =
        table.columns().stream()
            .filter(
                column ->
                    used.contains(column)
                        || (options.isInput(column)
                            && rules.kind(table, column, options.columns()).hasNumbers()))
            .toList();
    return new EncodedTable(
        raw,
        fitted,
        fitted.features(table),
        table.has(options.label()) ? fitted.targets(table) : null);
  }

  /** The targets, at an owner of the label. */
  public PlainTensor labels() {
    return Objects.requireNonNull(targets);
  }

  public Widths widths() {
    return Widths.of(preprocessing);
  }

  @Override
  public String toString() {
    return "EncodedTable[" + widths() + "]";
  }
}
