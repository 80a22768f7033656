package io.crypten4j.core;

import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Local sessions for tests. One party means the simulate protocol. */
final class Runs {
  private Runs() {}

  static List<String> names(int parties) {
    return IntStream.range(0, parties).mapToObj(rank -> "p" + rank).toList();
  }

  static Settings settings(int parties) {
    return Settings.defaults().withProtocol(parties == 1 ? Protocol.SIMULATE : Protocol.DEALER);
  }

  static void each(int parties, Consumer<Session> program) {
    Session.local(names(parties), settings(parties), program);
  }

  static double[] reveal(int parties, Function<Session, ArithmeticSharedTensor> program) {
    return Session.localResults(
            names(parties), settings(parties), mpc -> program.apply(mpc).reveal().toDoubles())
        .get("p0");
  }

  static ArithmeticSharedTensor share(Session mpc, int owner, double... values) {
    return mpc.share(mpc.party(owner), () -> PlainTensor.of(values));
  }

  /** Values of every size from 2^-16 to below 2^bits, exact in 16 fractional bits. */
  static double[] wide(long seed, int count, int bits, boolean signed) {
    Random random = new Random(seed);
    return random
        .doubles(count, 0, bits + 16)
        .map(
            exponent ->
                Math.floor(Math.pow(2, exponent))
                    / 65536
                    * (signed && random.nextBoolean() ? -1 : 1))
        .toArray();
  }
}
