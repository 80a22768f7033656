package io.crypten4j.test.fuzz;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/**
 * Text tables. The first byte says whether the rest is gzipped, and whether its encoding is given.
 */
final class CsvTarget implements Target {
  private static final int GZIPPED = 1;
  private static final int IN_UTF_8 = 2;

  private final Path file;

  CsvTarget(Path folder) {
    file = folder.resolve("table.csv");
  }

  @Override
  public List<byte[]> seeds() throws IOException {
    String german =
        "Kunden\r\n\r\nid;Größe;Ort\r\n007;1,5;Köln\r\n8;1.234,25;\"Düren; \"\"Süd\"\"\"\r\n";
    return List.of(
        input(0, "id,x,y\n1,2.5,a\n2,,\"b\nc\"\n3,4,d\n".getBytes(UTF_8)),
        input(0, "id\n1,5\n\n2,25\n".getBytes(UTF_8)),
        input(
            0, "\uFEFF\tid\tx\t\n0\ta\t1\t\n1\tb\t2\t\n2\tc\t4\t\n3\tTotal\t7\t\n".getBytes(UTF_8)),
        input(0, german.getBytes(Charset.forName("windows-1252"))),
        input(0, german.getBytes(UTF_16)),
        input(
            0,
            "id|город\n1|Москва и Московская область\n2|Нижний Новгород\n"
                .getBytes(Charset.forName("windows-1251"))),
        input(0, "id,住所\n1,東京都の千代田区です\n2,大阪府のほうです\n".getBytes(Charset.forName("Shift_JIS"))),
        input(0, gzipped(german.getBytes(UTF_8))),
        input(GZIPPED, german.getBytes(UTF_8)),
        input(IN_UTF_8, german.getBytes(UTF_8)));
  }

  private static byte[] input(int way, byte[] text) {
    return ByteBuffer.allocate(1 + text.length).put((byte) way).put(text).array();
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    if (input.length == 0) {
      return false;
    }
    byte[] text = Arrays.copyOfRange(input, 1, input.length);
    Inputs.write(file, (input[0] & GZIPPED) == 0 ? text : gzipped(text));
    return Tables.reads(file, (input[0] & IN_UTF_8) == 0 ? null : UTF_8);
  }

  private static byte[] gzipped(byte[] text) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(text);
    }
    return packed.toByteArray();
  }
}
