package io.crypten4j.core.spi;

import io.crypten4j.core.ArithmeticSharedTensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.fixed.Digits;
import io.crypten4j.core.internal.fixed.Fixed;
import io.crypten4j.core.internal.fixed.Limbs;
import io.crypten4j.core.internal.fixed.Planner;
import io.crypten4j.core.spi.audit.DisclosureKind;
import io.crypten4j.core.spi.audit.JobAudit;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.core.spi.tensor.Form;
import io.crypten4j.core.spi.tensor.Secret;
import io.crypten4j.core.spi.tensor.Verdict;
import io.crypten4j.core.spi.tensor.ops.Outgoing;
import io.crypten4j.core.spi.words.layout.WordSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Additive shares that come from, or go to, someone who is no party. */
public final class ClientShares {
  private static final long MAX_BOUND = 1L << 61;

  private ClientShares() {}

  /** One party's share of a tensor, outside any session. */
  public record Share(Form form, long[] words) {}

  /** The scale at which a client encodes reals of up to this size: as fine as one word allows. */
  public static int scaleFor(double largest, int fractionalBits) {
    int finest = Planner.finestBits(fractionalBits);
    // Only small values gain from a low limb that takes two more products in place of one.
    return Math.min(
        largest < 1 ? finest : Math.min(finest, 2 * fractionalBits),
        60 - Math.getExponent(Math.max(1, largest)));
  }

  /**
   * The sum of all parties' words, forced between two raw bounds whatever those words are. Reals
   * keep the digits of their scale, so nothing need be known of their sizes. It takes over the
   * array.
   */
  public static ArithmeticSharedTensor adoptClamped(
      Session session, long[] words, Shape shape, DType dtype, int scale, long low, long high) {
    if (words.length != shape.numel() || low > high || low < -MAX_BOUND || high > MAX_BOUND) {
      throw new IllegalArgumentException(
          "cannot adopt %d words as %s from %d to %d".formatted(words.length, shape, low, high));
    }
    Context context = trusting(session);
    int bits = dtype == DType.REAL ? context.planner().fractionalBits() : 0;
    boolean small = Math.max(-low, high) <= Math.scalb(0x1p9, scale - bits);
    return context
        .transcript()
        .record(
            () -> "input of a client, " + dtype + " " + shape + " from " + low + " to " + high,
            () -> {
              Fixed any = Fixed.of(context.planner(), context.backend().adopt(words), shape, scale);

              return context.secret(
                  Limbs.split(any.clamped(low, high), bits, small ? Digits.SMALL : Digits.ACTIVE),
                  dtype);
            });
  }

  /**
   * The sum of shares that the same parties took out of another session. Nothing checks that they
   * belong together. It takes over the array.
   */
  public static ArithmeticSharedTensor adopt(Session session, Share share) {
    Form form = share.form();
    if (share.words().length != form.words()) {
      throw new IllegalArgumentException(
          "cannot adopt %d words as %s".formatted(share.words().length, form.shape()));
    }
    Context context = trusting(session);
    return context
        .transcript()
        .record(
            () -> "adopt " + form.dtype() + " " + form.shape() + " at scale " + form.scale(),
            () -> form.adopt(context, context.backend()::adopt, share.words(), form.scale()));
  }

  /**
   * This party's share of each tensor, for a client who will collect all parties' shares. They are
   * freshly randomised, and given only once the parties have confirmed the same program.
   *
   * @throws OverflowException at every party, if any of the tensors depends on an overflow
   */
  public static List<Share> revealShares(Session session, List<ArithmeticSharedTensor> tensors) {
    Context context = trusting(session);
    List<Outgoing> outgoing = outgoing(tensors);
    Verdict.require(context, outgoing.stream().map(Outgoing::secret).toList());
    return fresh(context, outgoing);
  }

  private static Context trusting(Session session) {
    Coverage.requireTrustedParties(session.settings(), "shares that a client gives or takes");
    return Context.of(session);
  }

  private static List<Outgoing> outgoing(List<ArithmeticSharedTensor> tensors) {
    return tensors.stream().map(tensor -> Outgoing.of((Secret) tensor)).toList();
  }

  private static List<Share> fresh(Context context, List<Outgoing> tensors) {
    List<Supplier<WordSource>> words =
        context
            .transcript()
            .record(
                () -> "reveal " + tensors.size() + " tensors to clients",
                () -> {
                  tensors.forEach(
                      each ->
                          context
                              .audit()
                              .disclose(
                                  DisclosureKind.EXPORT,
                                  null,
                                  JobAudit.OUTSIDE,
                                  each.form().dtype(),
                                  each.form().shape()));
                  tensors.forEach(
                      each -> context.transcript().digest().add(each.secret().fingerprint()));
                  return context
                      .backend()
                      .export(tensors.stream().map(each -> each.words().operand()).toList());
                });
    context.finish();
    List<Share> shares = new ArrayList<>();
    for (int i = 0; i < tensors.size(); i++) {
      Form form = tensors.get(i).form();
      shares.add(new Share(form, words.get(i).get().takeInChunks(Math.toIntExact(form.words()))));
    }
    return shares;
  }
}
