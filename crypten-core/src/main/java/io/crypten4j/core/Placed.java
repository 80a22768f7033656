package io.crypten4j.core;

import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Every party's handle on a value that lives at one of them, from {@link Party#run}. All parties
 * make the same calls on it. The functions given to it run at its party only, under the rules of
 * {@link Party#run}. Only this library implements it.
 *
 * @param <T> the type of the value
 */
public interface Placed<T> extends AutoCloseable {
  /** Where the value lives. */
  Party party();

  /** Runs code on the value for its effect, such as changing it or storing it. */
  void use(Consumer<? super T> code);

  /** Makes a tensor of the value secret. The others learn its shape and type. */
  ArithmeticSharedTensor share(Function<? super T, PlainTensor> tensor);

  /** Discloses up to 64 MB of the value to all parties, in an encoding of the caller's choice. */
  byte[] revealBytes(Function<? super T, byte[]> encoding);

  /** Discloses a text about the value to all parties. */
  String revealText(Function<? super T, String> text);

  /** Discloses a tensor of the value, of up to 64 MB, to all parties, exact to the bit. */
  PlainTensor revealTensor(Function<? super T, PlainTensor> tensor);

  /**
   * Drops the value, and closes it if it is {@link AutoCloseable} and has no other open handle. The
   * end of the session does the same. Closing twice does nothing.
   */
  @Override
  void close();
}
