package io.crypten4j.core.internal.mpc.dealer;

import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.spi.words.layout.WordSource;
import io.crypten4j.core.spi.words.random.Prg;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;

/**
 * The dealer of a simulation, in the thread of its only party. That party's share is the whole
 * value, so the simulation runs the real protocol's arithmetic, in the clear.
 */
final class SimulatedDealer implements WordSource {
  private final ArrayDeque<long[]> answers = new ArrayDeque<>();
  private final Dealing dealing;

  public SimulatedDealer(byte[] key, RingKernel kernel) {
    dealing =
        new Dealing(
            List.of(new Prg(key)),
            kernel,
            (party, words, count) -> answers.add(Arrays.copyOf(words, count)));
  }

  public void answer(Request request) {
    Gadget.answer(request.kind(), new RequestArguments.Reader(request.arguments()), dealing);
  }

  @Override
  public void next(long[] into, int count) {
    System.arraycopy(answers.remove(), 0, into, 0, count);
  }
}
