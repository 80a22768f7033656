package io.crypten4j.core.internal.mpc.dealing;

import io.crypten4j.comm.Link;
import io.crypten4j.core.spi.words.random.Prg;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The dealing role on a network: it gives each party a key, and then answers requests in order. */
public final class Corrections {
  private static final long MAX_BACKLOG_BYTES = 2 << 20;
  private static final long WORDS_BETWEEN_CHECKS = 1 << 17;
  private static final long NANOS_BETWEEN_FLUSHES = 300_000;

  private final List<Link> parties;
  private final DealtScheme.Answers answers;
  private boolean ahead;
  private long wordsSinceCheck;
  private long lastFlush = System.nanoTime();

  private Corrections(
      List<Link> parties,
      List<Prg> prgs,
      RingKernel kernel,
      Function<Dealing, DealtScheme.Answers> protocol) {
    this.parties = parties;
    this.answers = protocol.apply(new Dealing(prgs, kernel, this::send));
  }

  public static Corrections start(
      List<Link> parties, RingKernel kernel, Function<Dealing, DealtScheme.Answers> protocol) {
    List<Prg> prgs = new ArrayList<>();
    for (Link party : parties) {
      byte[] key = Prg.freshKey();
      party.send(key);
      party.flush();
      prgs.add(new Prg(key));
    }
    return new Corrections(parties, prgs, kernel, protocol);
  }

  public void answer(int kind, long[] arguments, List<long[]> own) {
    answers.answer(kind, new RequestArguments.Reader(arguments), own);
    // Small answers travel together, but none waits long for company.
    if (System.nanoTime() - lastFlush > NANOS_BETWEEN_FLUSHES) {
      flush();
    }
  }

  /**
   * Answers a request that no step waits for, so that the parties cannot tell the sizes of its
   * chunks.
   */
  void answerAhead(int kind, long[] arguments) {
    ahead = true;
    answer(kind, arguments, List.of());
    ahead = false;
    parties.forEach(party -> party.send(new long[1], 0, 1));
  }

  void flush() {
    parties.forEach(Link::flush);
    lastFlush = System.nanoTime();
  }

  private void send(int party, long[] words, int count) {
    if (ahead && count == 0) {
      return;
    }
    if (ahead) {
      parties.get(party).send(new long[] {count}, 0, 1);
    }
    parties.get(party).send(words, 0, count);
    wordsSinceCheck += count;
    if (wordsSinceCheck > WORDS_BETWEEN_CHECKS) {
      wordsSinceCheck = 0;
      // Everyone gets what is due before the dealer waits: the slow party may be waiting for them.
      flush();
      parties.forEach(link -> link.awaitBacklog(MAX_BACKLOG_BYTES));
    }
  }
}
