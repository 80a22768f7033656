package io.crypten4j.test.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Numbers, dates, codes and ids. The input is one column's cells, with a bar after each. */
final class CellsTarget implements Target {
  private final Path file;

  CellsTarget(Path folder) {
    file = folder.resolve("cells.csv");
  }

  @Override
  public List<byte[]> seeds() {
    return Stream.of(
            "1,234.5|-2e3|.5|NA|(12.50)|3.25-|1,23,456",
            "1.234,5 €|€ 2,5|1 234,00 €|−3,0 €",
            "12.5%|0.13|7‰|１２％|1e-2%",
            "1'234|007|8.0|=\"0009\"|'10|1.234567E+6|1e+05|ＡＢ‐٣",
            "5.000|6.000|1234.000",
            "2020-12-31|2021-01-05T14:30:00.5+01:00|1900-01-01|9999-12-31|NaT",
            "31/12/20|01/02/2021 2:30 PM|13/1/2020",
            "3 Apr 2020|30 Sept 21|1-January-2019",
            "2020-03|2021-11|2020年3月4日",
            "1|2|4|5|8|999|20|Total",
            "10|20|30|60|5|6|7|18|78")
        .map(cells -> cells.getBytes(UTF_8))
        .toList();
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    StringBuilder table = new StringBuilder("id,value\n");
    int row = 0;
    for (String cell : new String(input, UTF_8).replace("\uFFFD", "").split("\\|", -1)) {
      table.append("r" + row++ + ",\"" + cell.replace("\"", "\"\"") + "\"\n");
    }
    return Tables.reads(Inputs.write(file, table.toString().getBytes(UTF_8)), UTF_8);
  }
}
