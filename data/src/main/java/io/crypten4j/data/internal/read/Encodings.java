package io.crypten4j.data.internal.read;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.tika.detect.CompositeEncodingDetector;
import org.apache.tika.detect.EncodingDetector;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.txt.CharsetDetector;
import org.apache.tika.parser.txt.UniversalEncodingDetector;
import org.jspecify.annotations.Nullable;

/** Asks Apache Tika for a file's encoding. */
final class Encodings {
  static final Charset WESTERN = Charset.forName("windows-1252");
  private static final int BLOCK = 256;
  private static final int MAX_SAMPLE = 1 << 20;

  /** The confidence that ICU gives any encoding in which the bytes are legal. */
  private static final int NO_EVIDENCE = 10;

  /** Few save tables in these, and a word such as "Größe" passes for each of them. */
  private static final Set<String> UNLIKELY =
      Set.of("x-MacCyrillic", "IBM855", "ISO-8859-5", "ISO-8859-7", "TIS-620", "x-EUC-TW");

  /** Each of Tika's two is asked for what it tells well. */
  private static final EncodingDetector DETECTOR =
      new CompositeEncodingDetector(
          List.of(
              icu("UTF-(16|32).*", 1),
              icu("UTF-8", Integer.MAX_VALUE),
              icu("windows-1252", 1),
              Encodings::universal,
              icu("ISO-8859-[25-9]|windows-.*|KOI8-R|GB18030|Big5|Shift_JIS|EUC-.*", 1),
              (in, hint) -> WESTERN));

  private Encodings() {}

  static Charset detect(byte[] sample) throws IOException {
    // Without the hint, Tika calls this encoding ISO-8859-1 or -15, and so loses the euro sign.
    Metadata hint = new Metadata();
    hint.set(Metadata.CONTENT_TYPE, "text/csv; charset=windows-1252");
    return DETECTOR.detect(new ByteArrayInputStream(sample), hint);
  }

  /**
   * The file without its long stretches of ASCII, since Tika reads only the start of what it gets.
   * Digits are blanked: they tell nothing, and make £5 look like a character of GB18030.
   */
  static byte[] sample(InputStream file) throws IOException {
    ByteArrayOutputStream sample = new ByteArrayOutputStream();
    try (InputStream in = new BufferedInputStream(file)) {
      boolean needed = true;
      for (byte[] block = in.readNBytes(BLOCK);
          block.length > 0 && sample.size() < MAX_SAMPLE;
          block = in.readNBytes(BLOCK)) {
        boolean telling = false;
        for (int i = 0; i < block.length; i++) {
          telling |= block[i] <= 0;
          block[i] = block[i] >= '0' && block[i] <= '9' ? (byte) ' ' : block[i];
        }
        if (telling || needed) {
          sample.writeBytes(block);
        }
        // A character may end in the next block.
        needed = telling;
      }
    }
    return sample.toByteArray();
  }

  /** One of these names, if it is among so many of ICU's best guesses. */
  private static EncodingDetector icu(String names, int guesses) {
    return (in, hint) ->
        Arrays.stream(new CharsetDetector().setText(in).detectAll())
            .limit(guesses)
            .filter(match -> match.getName().matches(names) && match.getConfidence() > NO_EVIDENCE)
            .map(match -> Charset.forName(match.getName()))
            .findFirst()
            .orElse(null);
  }

  private static @Nullable Charset universal(InputStream in, Metadata hint) throws IOException {
    Charset found = new UniversalEncodingDetector().detect(in, hint);
    return found == null || UNLIKELY.contains(found.name()) ? null : found;
  }
}
