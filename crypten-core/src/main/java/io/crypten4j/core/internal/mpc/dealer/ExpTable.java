package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.mpc.ExpBlocks;
import io.crypten4j.core.internal.mpc.ExpRange;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.ExpTerms;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.function.Supplier;

/**
 * The exponential of {@code x = X - r}, from the opened {@code X}: the dealer shares the tables of
 * {@link ExpBlocks}.
 */
final class ExpTable {
  private ExpTable() {}

  static AdditiveShare plan(OnlinePhase online, AdditiveShare x, ExpRange range) {
    Masked masked = online.masked(x);
    long id = online.schedule().freshId();
    int length = x.length();
    ExpBlocks blocks = ExpBlocks.of(range);
    RequestArguments arguments =
        ExpTerms.describe(new RequestArguments().ids(id).add(masked.mask()), length, blocks);
    Request request = Gadget.EXPONENTIAL.request(arguments, (long) length << blocks.indexBits());
    Supplier<long[]> work =
        () -> evaluate(masked.opened().words(), blocks.reader(range), online.dealt(id));
    return online.shared(online.schedule().compute(length, request, work, masked.opened()));
  }

  private static long[] evaluate(long[] opened, ExpBlocks.Reader reader, WordSource dealt) {
    int indexBits = reader.blocks().indexBits();
    int width = Math.min(opened.length, ExpTerms.width(reader.blocks()));
    long[] tables = new long[width << indexBits];
    long[] out = new long[opened.length];
    for (int at = 0; at < out.length; at += width) {
      int count = Math.min(width, out.length - at);
      dealt.next(tables, count << indexBits);
      for (int i = 0; i < count; i++) {
        out[at + i] =
            tables[(i << indexBits) + reader.entry(opened[at + i])] * reader.factor(opened[at + i]);
      }
    }
    return out;
  }

  static void deal(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    ExpTerms.ofMasks(dealing.mask(in.mask()), in, out::shareSum);
  }
}
