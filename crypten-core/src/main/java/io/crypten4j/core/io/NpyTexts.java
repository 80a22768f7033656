package io.crypten4j.core.io;

import io.crypten4j.comm.spi.FileDraft;
import io.crypten4j.core.spi.format.Failures;
import io.crypten4j.core.spi.format.Words;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * NumPy's {@code .npy} files of texts, as {@code numpy.save} writes an array of {@code str}. Errors
 * are those of {@link Npy}.
 */
public final class NpyTexts {
  private static final Charset LITTLE_ENDIAN = Charset.forName("UTF-32LE");

  private NpyTexts() {}

  /** Reads texts of Unicode, or bytes in UTF-8. */
  public static Texts read(Path file) {
    String name = file.toString();
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      NpyHeader header = NpyHeader.read(in, name, NpyType::parseText);
      NpyType type = header.type();
      Charset charset =
          type.kind() == 'S'
              ? StandardCharsets.UTF_8
              : type.order() == ByteOrder.BIG_ENDIAN ? Charset.forName("UTF-32BE") : LITTLE_ENDIAN;
      List<String> stored = new ArrayList<>();
      while (stored.size() < header.shape().numel()) {
        stored.add(unpadded(charset.newDecoder().decode(Words.bytes(in, type.width())).toString()));
      }
      long[] order = header.inRowMajorOrder(LongStream.range(0, stored.size()).toArray());
      return new Texts(
          header.shape(), LongStream.of(order).mapToObj(i -> stored.get((int) i)).toList());
    } catch (CharacterCodingException e) {
      throw Failures.refused(
          name, "has a text that is not valid Unicode; save texts as str, or as bytes in UTF-8");
    } catch (IOException e) {
      throw Failures.reading(name, e);
    }
  }

  private static String unpadded(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == 0) {
      end--;
    }
    return text.substring(0, end);
  }

  /** The file is replaced whole or not at all, and only its owner may read it. */
  public static void write(Texts texts, Path file) {
    int length =
        Math.max(
            1,
            texts.values().stream()
                .mapToInt(text -> text.codePointCount(0, text.length()))
                .max()
                .orElse(0));
    try {
      FileDraft.writePrivate(
          file,
          out -> {
            NpyHeader.write("<U" + length, texts.shape(), out);
            for (String text : texts.values()) {
              out.write(Arrays.copyOf(text.getBytes(LITTLE_ENDIAN), length * Integer.BYTES));
            }
          });
    } catch (IOException e) {
      throw Failures.writing(file.toString(), e);
    }
  }
}
