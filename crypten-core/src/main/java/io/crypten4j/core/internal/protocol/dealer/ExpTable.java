package io.crypten4j.core.internal.protocol.dealer;

import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.layout.WordSource;
import io.crypten4j.core.internal.protocol.ExpBlocks;
import io.crypten4j.core.internal.protocol.ExpRange;
import io.crypten4j.core.internal.protocol.Masked;
import io.crypten4j.core.internal.protocol.Shared;
import java.util.function.Supplier;

/**
 * The exponential of {@code x = X - r}, from the opened {@code X}: the dealer shares the tables of
 * {@link ExpBlocks}.
 */
final class ExpTable {
  private ExpTable() {}

  static Shared plan(Kit kit, Shared x, ExpRange range) {
    Masked masked = kit.masked(x);
    long id = kit.schedule().freshId();
    int length = x.length();
    ExpBlocks blocks = ExpBlocks.of(range);
    Arguments arguments =
        new Arguments()
            .add(id)
            .add(masked.mask())
            .add(length, blocks.indexBits(), blocks.multiplier());
    arguments.add(
        Double.doubleToLongBits(blocks.block()), Double.doubleToLongBits(blocks.lowest()));
    Request request = Gadget.EXPONENTIAL.request(arguments, (long) length << blocks.indexBits());
    Supplier<long[]> work =
        () -> evaluate(masked.opened().words(), blocks.reader(range), kit.dealt(id));
    return kit.shared(kit.schedule().compute(length, request, work, masked.opened()));
  }

  private static long[] evaluate(long[] opened, ExpBlocks.Reader reader, WordSource dealt) {
    int indexBits = reader.blocks().indexBits();
    int width = Math.min(opened.length, WordSource.CHUNK >> indexBits);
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

  static void deal(Dealing dealing, Arguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    WordSource masks = dealing.mask(in.mask());
    int length = in.length();
    int indexBits = in.integer(1, 6);
    ExpBlocks.Writer writer =
        new ExpBlocks(
                indexBits,
                in.word(),
                Double.longBitsToDouble(in.word()),
                Double.longBitsToDouble(in.word()))
            .writer();
    int width = Math.min(length, WordSource.CHUNK >> indexBits);
    long[] mask = new long[width];
    long[] tables = new long[width << indexBits];
    for (int at = 0; at < length; at += width) {
      int count = Math.min(width, length - at);
      masks.next(mask, count);
      for (int i = 0; i < count; i++) {
        writer.write(mask[i], tables, i << indexBits);
      }
      out.shareSum(tables, count << indexBits);
    }
  }
}
