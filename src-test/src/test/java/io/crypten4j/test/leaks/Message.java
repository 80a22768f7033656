package io.crypten4j.test.leaks;

import io.crypten4j.core.internal.random.Prg;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Words, or else the bytes of a control message.
 *
 * @param phase the part of the program that the member who recorded it was in
 */
record Message(String phase, String from, String to, long[] words, byte[] bytes) {
  boolean isWords() {
    return words != null;
  }

  boolean isKey() {
    return bytes != null && bytes.length == Prg.KEY_BYTES && phase.equals(Recording.OPENING);
  }

  Message with(long[] otherWords) {
    return new Message(phase, from, to, otherWords, null);
  }

  Message with(byte[] otherBytes) {
    return new Message(phase, from, to, null, otherBytes);
  }

  String content() {
    return isWords() ? Arrays.toString(words) : HexFormat.of().formatHex(bytes);
  }

  String size() {
    return isWords() ? words.length + " words" : bytes.length + " bytes";
  }
}
