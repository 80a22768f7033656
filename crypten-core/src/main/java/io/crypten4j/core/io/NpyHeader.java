package io.crypten4j.core.io;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.format.Failures;
import io.crypten4j.core.spi.format.Words;
import io.crypten4j.core.spi.words.layout.Layout;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** All that precedes the elements in a NumPy file. */
record NpyHeader(NpyType type, boolean columnMajor, Shape shape) {
  private static final byte[] MAGIC = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y'};
  private static final int MAX_BYTES = 1 << 20;
  private static final int ALIGNMENT = 64;
  private static final Pattern TYPE = entry("descr", "(\\[|['\"][!-~]{1,32}?['\"])");
  private static final Pattern ORDER = entry("fortran_order", "(True|False)");
  private static final Pattern SIZES = entry("shape", "\\(([^()]*+)\\)");

  private static Pattern entry(String key, String value) {
    return Pattern.compile("['\"]" + key + "['\"]\\s*:\\s*" + value);
  }

  /** The parser is given the file's name and the description of its type. */
  static NpyHeader read(InputStream in, String name, BiFunction<String, String, NpyType> parser)
      throws IOException {
    if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
      throw Failures.refused(name, "is not a NumPy .npy file, as numpy.save writes");
    }
    ByteBuffer version = Words.bytes(in, 2);
    int major = Byte.toUnsignedInt(version.get());
    int minor = Byte.toUnsignedInt(version.get());
    if (major < 1 || major > 3 || minor != 0) {
      throw Failures.refused(
          name, "has .npy version " + major + "." + minor + "; expected 1.0, 2.0 or 3.0");
    }
    int length =
        major == 1
            ? Short.toUnsignedInt(Words.bytes(in, 2).getShort())
            : Words.bytes(in, 4).getInt();
    if (length < 0 || length > MAX_BYTES) {
      throw Failures.refused(name, "has a damaged header: it claims more than 1 MB");
    }
    String text = new String(Words.bytes(in, length).array(), StandardCharsets.ISO_8859_1);
    String type = find(TYPE, text, name, "descr");

    return new NpyHeader(
        parser.apply(
            name, type.equals(NpyType.RECORDS) ? type : type.substring(1, type.length() - 1)),
        find(ORDER, text, name, "fortran_order").equals("True"),
        parseShape(find(SIZES, text, name, "shape"), name));
  }

  private static String find(Pattern entry, String text, String name, String key) {
    Matcher match = entry.matcher(text);
    if (!match.find()) {
      throw Failures.refused(name, "has a damaged header: it has no valid '" + key + "'");
    }
    return match.group(1);
  }

  private static Shape parseShape(String sizes, String name) {
    if (sizes.isBlank()) {
      return Shape.of();
    }
    try {
      // Python 2 wrote an L after each size.
      return Shape.of(
          Arrays.stream(sizes.strip().replaceFirst(",$", "").split(",", -1))
              .mapToInt(size -> Integer.parseInt(size.strip().replaceFirst("L$", "")))
              .toArray());
    } catch (IllegalArgumentException e) {
      throw Failures.refused(
          name, "has a damaged or too large shape; a tensor holds fewer than 2^31 elements");
    }
  }

  long[] inRowMajorOrder(long[] elements) {
    if (!columnMajor) {
      return elements;
    }
    int[] reversed = IntStream.range(0, shape.rank()).map(dim -> shape.rank() - 1 - dim).toArray();
    Shape stored = Shape.of(Arrays.stream(reversed).map(shape::size).toArray());
    return Layout.dense(stored).permute(reversed).read(elements);
  }

  static void write(DType type, Shape shape, OutputStream out) throws IOException {
    String description =
        switch (type) {
          case BOOL -> "|b1";
          case INT -> "<i8";
          case REAL -> "<f8";
        };
    write(description, shape, out);
  }

  static void write(String description, Shape shape, OutputStream out) throws IOException {
    String sizes =
        Arrays.stream(shape.toArray())
            .mapToObj(Integer::toString)
            .collect(Collectors.joining(", ", "(", shape.rank() == 1 ? ",)" : ")"));
    String text =
        "{'descr': '" + description + "', 'fortran_order': False, 'shape': " + sizes + ", }";
    boolean small = text.length() + ALIGNMENT <= 0xFFFF;
    int prefix = MAGIC.length + (small ? 4 : 6);
    text += " ".repeat(Math.floorMod(-(prefix + text.length() + 1), ALIGNMENT)) + "\n";
    ByteBuffer bytes = ByteBuffer.allocate(prefix + text.length()).order(ByteOrder.LITTLE_ENDIAN);
    bytes.put(MAGIC);
    if (small) {
      bytes.putShort((short) 1).putShort((short) text.length());
    } else {
      bytes.putShort((short) 2).putInt(text.length());
    }
    out.write(bytes.put(text.getBytes(StandardCharsets.US_ASCII)).array());
  }
}
