package io.crypten4j.core.internal.mpc.spdz2k;

import io.crypten4j.core.internal.engine.Planned;
import io.crypten4j.core.internal.engine.Request;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.Share;
import io.crypten4j.core.internal.mpc.dealing.Dealing;
import io.crypten4j.core.internal.mpc.dealing.RequestArguments;
import io.crypten4j.core.internal.mpc.dealing.Stripes;
import io.crypten4j.core.spi.words.layout.PackedBits;
import io.crypten4j.core.spi.words.layout.WordSource;
import io.crypten4j.core.spi.words.random.Prg;
import io.crypten4j.core.spi.words.ring.RingKernel;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What every gadget needs at a party: steps, its part of what is dealt, and openings under fresh
 * masks.
 *
 * @param prg the generator that this party has in common with the dealer
 * @param corrections the words that the dealer sends to this party
 */
record TaggedParty(
    Schedule schedule,
    RingKernel kernel,
    MacKeys keys,
    Prg prg,
    WordSource corrections,
    Openings openings) {
  /** A number and its tag take so many words of memory. */
  static final int NUMBER_WORDS = 4;

  long freshId() {
    return schedule.freshId();
  }

  /** Plans a step that keeps about this many words. */
  <T> Slot<T> step(long words, @Nullable Request request, Supplier<T> work, Planned... inputs) {
    Slot<T> result = new Slot<>(schedule.after(inputs));
    schedule.add(result.round(), words, request, () -> result.set(work.get()));
    return result;
  }

  Share numbers(
      int length, @Nullable Request request, Supplier<TaggedNumbers> work, Planned... inputs) {
    return share(length, step((long) NUMBER_WORDS * length, request, work, inputs));
  }

  Share share(int length, Slot<TaggedNumbers> slot) {
    return new AuthenticatedShare(freshId(), length, () -> slot, null);
  }

  BitShare bits(
      long length, @Nullable Request request, Supplier<TaggedBits> work, Planned... inputs) {
    long words = (long) TaggedBits.PLANES * PackedBits.wordsFor(length);
    return new AuthenticatedBits(length, step(words, request, work, inputs));
  }

  DealtNumbers dealtNumbers(long id) {
    return new DealtNumbers(prg, id, isCorrected(id) ? corrections : null);
  }

  DealtBits dealtBits(long id, long words) {
    return dealtBits(id, words, DealtBits.FRAME);
  }

  DealtBits dealtBits(long id, long words, int frameWords) {
    return new DealtBits(dealt(id), null, words, frameWords);
  }

  DealtBits dealtBitMasks(long id, int words) {
    return new DealtBits(dealt(id), prg.stream(id), words, DealtBits.FRAME);
  }

  private WordSource dealt(long id) {
    return Stripes.shares(id, schedule.peers(), corrections, prg);
  }

  private boolean isCorrected(long id) {
    return Dealing.recipient(id, schedule.parties()) == schedule.peers().rank();
  }

  /** Public words, less the numbers that a source gives a chunk at a time. */
  TaggedNumbers publicLess(long[] words, IntFunction<TaggedNumbers> dealt) {
    TaggedNumbers out = TaggedNumbers.zeros(words.length);
    for (int at = 0; at < words.length; at += WordSource.CHUNK) {
      int count = Math.min(WordSource.CHUNK, words.length - at);
      TaggedNumbers chunk = dealt.apply(count);
      for (int i = 0; i < count; i++) {
        out.addPublic(at + i, words[at + i], keys);
        out.add(at + i, -1, chunk, i);
      }
    }
    return out;
  }

  /** Opens a vector under a fresh mask that fills all 112 bits, unless that has been done. */
  Opening opened(Share x) {
    return ((AuthenticatedShare) x)
        .opening(
            () -> {
              Slot<TaggedNumbers> share = AuthenticatedShare.slot(x);
              long id = freshId();
              int length = x.length();
              Request request =
                  Material.MASKS.request(
                      new RequestArguments().add(id, length), DealtNumbers.maskWords(length));
              return new Opening(
                  openings.numbers(
                      schedule.after(share),
                      share,
                      length,
                      request,
                      () -> dealtNumbers(id)::nextMasks),
                  id);
            });
  }

  Opening opened(BitShare bits) {
    return ((AuthenticatedBits) bits)
        .opening(() -> opened(AuthenticatedBits.slot(bits), bits.wordCount()));
  }

  /** Opens the first so many words under a fresh mask. */
  Opening opened(Slot<TaggedBits> bits, int words) {
    long id = freshId();
    Request request =
        Material.BIT_MASKS.request(
            new RequestArguments().add(id, words), DealtBits.maskWords(words));
    return new Opening(
        openings.bits(schedule.after(bits), bits, words, request, () -> dealtBitMasks(id, words)),
        id);
  }
}
