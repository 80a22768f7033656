package io.crypten4j.core.internal.protocol;

import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.engine.Schedule;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A vector of ring elements that the parties' shares add up to. Its value never changes. */
public final class Shared {
  /**
   * The party whose input a vector is, and who therefore knows it.
   *
   * @param values stands for the whole vector at that party, and for nothing at the others
   */
  public record Owner(int rank, Shared values) {}

  /**
   * The vector as the sum of its whole and its fractional part, with this many bits after the
   * point.
   */
  public record Cut(int point, Shared whole, Shared fraction) {}

  private final long id;
  private final int length;
  private final @Nullable Bits bits;
  private @Nullable Supplier<Cell> plan;
  private @Nullable Cell share;
  private @Nullable Masked masked;
  private @Nullable Owner owner;
  private @Nullable Cut cut;

  private Shared(long id, int length, Supplier<Cell> plan, @Nullable Bits bits) {
    this.id = id;
    this.length = length;
    this.plan = plan;
    this.bits = bits;
  }

  public static Shared of(Schedule schedule, Cell share) {
    return deferred(schedule, share.length(), () -> share);
  }

  /** A vector whose shares are planned only if something asks for them. */
  public static Shared deferred(Schedule schedule, int length, Supplier<Cell> plan) {
    return new Shared(schedule.freshId(), length, plan, null);
  }

  /** Zeros and ones, which stay packed until arithmetic needs them. */
  public static Shared ofBits(Schedule schedule, Bits bits, Primitives primitives) {
    return new Shared(
        schedule.freshId(), bits.length(), () -> primitives.toArithmetic(bits).share(), bits);
  }

  public @Nullable Owner owner() {
    return owner;
  }

  Shared ownedBy(Owner party) {
    owner = party;
    return this;
  }

  public long id() {
    return id;
  }

  public int length() {
    return length;
  }

  public Cell share() {
    if (share == null) {
      share = Objects.requireNonNull(plan).get();
      plan = null;
    }
    return share;
  }

  public @Nullable Bits bits() {
    return bits;
  }

  /** The masked form, if the vector has been opened. Using it again discloses nothing new. */
  public @Nullable Masked masked() {
    return masked;
  }

  public void remember(Masked masked) {
    this.masked = masked;
  }

  /** A weight that is cut again keeps its parts, and so their openings. */
  public Cut cutAt(int point, Supplier<Cut> fresh) {
    if (cut == null || cut.point() != point) {
      cut = fresh.get();
    }
    return cut;
  }
}
