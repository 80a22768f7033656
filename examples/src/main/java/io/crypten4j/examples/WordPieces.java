package io.crypten4j.examples;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** BERT's uncased tokeniser, enough for text with spaces between its words. */
final class WordPieces {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+|\\S");

  private final JsonObject vocabulary;

  WordPieces(Path tokenizerJson) {
    try (Reader in = Files.newBufferedReader(tokenizerJson)) {
      vocabulary =
          JsonParser.parseReader(in)
              .getAsJsonObject()
              .getAsJsonObject("model")
              .getAsJsonObject("vocab");
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + tokenizerJson, e);
    }
  }

  /**
   * The ids, cut or padded with zeros to a fixed length, so that the shape hides the text's length.
   */
  long[] ids(String text, int length) {
    String folded =
        Normalizer.normalize(text.toLowerCase(Locale.ROOT), Normalizer.Form.NFD)
            .replaceAll("\\p{M}", "");
    Stream<String> pieces =
        WORD.matcher(folded)
            .results()
            .flatMap(word -> split(word.group()).stream())
            .limit(length - 2L);
    long[] ids =
        Stream.of(Stream.of("[CLS]"), pieces, Stream.of("[SEP]"))
            .flatMap(part -> part)
            .mapToLong(piece -> vocabulary.get(piece).getAsLong())
            .toArray();
    return Arrays.copyOf(ids, length);
  }

  /** Takes the longest known piece again and again. */
  private List<String> split(String word) {
    List<String> pieces = new ArrayList<>();
    for (int start = 0, end; start < word.length(); start = end) {
      String prefix = start == 0 ? "" : "##";
      end = word.length();
      while (end > start && !vocabulary.has(prefix + word.substring(start, end))) {
        end--;
      }
      if (end == start) {
        return List.of("[UNK]");
      }
      pieces.add(prefix + word.substring(start, end));
    }
    return pieces;
  }
}
