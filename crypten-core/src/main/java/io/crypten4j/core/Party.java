package io.crypten4j.core;

import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** One of the organisations in a session. Only this library implements it. */
public interface Party {
  /** The name that the cluster file or {@link Session#local} gave it. */
  String name();

  /** Its position in {@link Session#parties}. */
  int rank();

  /** Whether the calling program runs as this party. A simulation runs as all of them. */
  boolean isSelf();

  /** The session that it belongs to. */
  Session session();

  /**
   * Runs plain code at this party alone, and gives every party a handle on its result, which must
   * not be null. All parties make the call and wait for it. If the code throws, this party gets
   * that error and the others a {@link io.crypten4j.comm.PeerException} without its text, and the
   * session stays usable.
   *
   * <p>The code cannot use the session or a handle, or compute on a secret tensor: those calls
   * throw.
   */
  <T> Placed<T> run(Supplier<? extends T> code);

  /**
   * Like {@link #run(Supplier)}, on a value that lives here. All parties refuse a handle that is
   * closed or another party's.
   */
  <A, T> Placed<T> run(Placed<A> argument, Function<? super A, ? extends T> code);

  /** Like {@link #run(Placed, Function)}, on two values. */
  <A, B, T> Placed<T> run(
      Placed<A> first, Placed<B> second, BiFunction<? super A, ? super B, ? extends T> code);

  /** Discloses a secret to this party alone, and gives every party a handle on its values. */
  Placed<PlainTensor> revealHere(ArithmeticSharedTensor secret);
}
