package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.mpc.Series;
import io.crypten4j.core.internal.mpc.additive.AdditiveShare;
import io.crypten4j.core.internal.mpc.additive.Masked;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.internal.mpc.dealing.SeriesTerms;
import io.crypten4j.core.spi.words.layout.Addition;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * A trigonometric series of {@code x = X - r}, from the opened {@code X} and no further round: the
 * dealer shares its side of the {@link SeriesTerms}.
 */
final class FourierSeries {

  private FourierSeries() {}

  static AdditiveShare plan(OnlinePhase online, AdditiveShare x, long multiplier, Series series) {
    Masked masked = online.masked(x);
    long id = online.schedule().freshId();
    int length = x.length();
    int harmonics = series.cosines().length;
    RequestArguments arguments =
        new RequestArguments().ids(id).add(masked.mask()).add(length, multiplier, harmonics);
    Request request = Gadget.SERIES.request(arguments, 2L * length * harmonics);
    Supplier<long[]> work =
        () ->
            evaluate(
                masked.opened().words(), multiplier, series, online.dealt(id), online.firstOnly());
    return online.shared(online.schedule().compute(length, request, work, masked.opened()));
  }

  private static long[] evaluate(
      long[] opened, long multiplier, Series series, WordSource dealt, long first) {
    long[] out = new long[opened.length];
    Arrays.fill(out, first & SeriesTerms.constant(series));
    long[] shares = WordSource.buffer(opened.length);
    SeriesTerms.ofOpened(
        opened,
        multiplier,
        series,
        (factors, at, count) -> {
          dealt.next(shares, count);
          for (int i = 0; i < count; i++) {
            shares[i] *= factors[i];
          }
          Addition.RING.addRun(shares, 0, out, at, 1, count);
        });
    return out;
  }

  static void deal(Dealing dealing, RequestArguments.Reader in) {
    Dealing.Output out = dealing.output(in.word());
    SeriesTerms.ofMasks(
        dealing.mask(in.mask()), in, (terms, at, count) -> out.shareSum(terms, count));
  }
}
