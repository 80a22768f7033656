package io.crypten4j.data.internal.pool;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.spi.Sha256;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.data.internal.parties.Integers;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Texts as 62-bit hashes, which exist only as shares. Zero fills an empty place. */
final class TextHashes {
  private TextHashes() {}

  /** The first texts of each party, by party and place. */
  public static Tensor fromEach(Session mpc, int places, Function<Party, List<String>> texts) {
    return Integers.fromEach(mpc, Shape.of(places), party -> of(texts.apply(party), places));
  }

  /** For the tags of {@link #fromEach} in one row: where one stands that no earlier party has. */
  public static Tensor isFirst(Tensor tags) {
    Tensor filled = Integers.isPositive(tags);
    List<Tensor> first = new ArrayList<>(List.of(filled.select(0, 0)));
    for (int party = 1; party < tags.size(0); party++) {
      Tensor seen = tags.select(0, party).unsqueeze(1).eq(tags.narrow(0, 0, party).flatten());
      first.add(filled.select(0, party).logicalAnd(seen.any(1).logicalNot()));
    }
    return Tensor.cat(0, first);
  }

  static long[] of(List<String> texts, int places) {
    Map<String, Long> known = new HashMap<>();
    long[] tags =
        texts.stream()
            .limit(places)
            .mapToLong(t -> known.computeIfAbsent(t, TextHashes::of))
            .toArray();
    return Arrays.copyOf(tags, places);
  }

  private static long of(String text) {
    return Math.max(1, ByteBuffer.wrap(Sha256.of(text.getBytes(UTF_8))).getLong() >>> 2);
  }
}
