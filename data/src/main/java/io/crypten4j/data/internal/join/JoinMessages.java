package io.crypten4j.data.internal.join;

import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import java.nio.ByteBuffer;
import java.util.function.Supplier;

/** A join's messages, which go to every party and not to the dealer. All know their lengths. */
record JoinMessages(Session mpc, int wordsAMessage) {
  byte[] bytes(Party sender, int length, Supplier<byte[]> message) {
    return bytes("blinded ids of a private join, which look random", sender, length, message);
  }

  byte[] bytes(String purpose, Party sender, int length, Supplier<byte[]> message) {
    byte[] bytes = Purpose.of(purpose, () -> mpc.revealFrom(sender, message));
    if (bytes.length != length) {
      throw malformed(sender);
    }
    return bytes;
  }

  ObliviousKeyValueStore store(
      Party sender, int keys, int width, Supplier<ObliviousKeyValueStore> store) {
    long[] words =
        sender.isSelf()
            ? store.get().words()
            : new long[ObliviousKeyValueStore.length(keys, width)];
    for (int at = 0; at < words.length; at += wordsAMessage) {
      int first = at;
      int count = Math.min(wordsAMessage, words.length - first);
      Supplier<byte[]> piece =
          () -> {
            ByteBuffer bytes = ByteBuffer.allocate(count * Long.BYTES);
            bytes.asLongBuffer().put(words, first, count);
            return bytes.array();
          };
      ByteBuffer.wrap(
              bytes(
                  "a store of a private join, which looks random",
                  sender,
                  count * Long.BYTES,
                  piece))
          .asLongBuffer()
          .get(words, first, count);
    }
    return new ObliviousKeyValueStore(width, words);
  }

  PeerException malformed(Party sender) {
    mpc.abort();
    return new PeerException(
        sender.name(), sender.name() + " sent a malformed message in the private join");
  }
}
