package io.crypten4j.core.internal.mpc.additive;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Schedule;
import io.crypten4j.core.internal.mpc.BitShare;
import io.crypten4j.core.internal.mpc.Operand;
import io.crypten4j.core.internal.mpc.Share;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A vector of ring elements that the parties' shares add up to. */
public final class AdditiveShare extends Share {
  /**
   * The party whose input a vector is, and who therefore knows it.
   *
   * @param values stands for the whole vector at that party, and for nothing at the others
   */
  public record Owner(int rank, AdditiveShare values) {}

  private @Nullable Supplier<Cell> plan;
  private @Nullable Cell share;
  private @Nullable Masked masked;
  private @Nullable Supplier<Masked> opener;
  private @Nullable Owner owner;
  private @Nullable Cell topBits;

  AdditiveShare(Schedule schedule, int length, Supplier<Cell> plan, @Nullable BitShare bits) {
    super(schedule.freshId(), length, bits);
    this.plan = plan;
  }

  public static AdditiveShare of(Schedule schedule, Cell share) {
    return deferred(schedule, share.length(), () -> share);
  }

  public static AdditiveShare of(Share share) {
    return (AdditiveShare) share;
  }

  /** The whole vector of which the operand is a view. */
  public static AdditiveShare of(Operand operand) {
    return of(operand.base());
  }

  /** A vector whose shares are planned only if something asks for them. */
  public static AdditiveShare deferred(Schedule schedule, int length, Supplier<Cell> plan) {
    return new AdditiveShare(schedule, length, plan, null);
  }

  public @Nullable Owner owner() {
    return owner;
  }

  AdditiveShare ownedBy(Owner party) {
    owner = party;
    return this;
  }

  public Cell share() {
    if (share == null) {
      share = Objects.requireNonNull(plan).get();
      plan = null;
    }
    return share;
  }

  /** The masked form, if the vector has been opened. Using it again discloses nothing new. */
  public @Nullable Masked masked() {
    return masked;
  }

  public void remember(Masked masked) {
    this.masked = masked;
    opener = null;
  }

  /** Null unless there is a cheaper way to the masked form than to open all of the vector. */
  public @Nullable Supplier<Masked> opener() {
    return opener;
  }

  public void openBy(Supplier<Masked> cheaper) {
    opener = cheaper;
  }

  /** The top bits of the shares that a pair last rounded, if it has. */
  public @Nullable Cell topBits() {
    return topBits;
  }

  public void rememberTopBits(Cell planes) {
    topBits = planes;
  }
}
