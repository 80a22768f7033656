package io.crypten4j.test.fuzz;

import java.io.IOException;
import java.util.List;

/** A parser under test. Whatever it throws is a finding. */
public interface Target extends AutoCloseable {
  /** Valid inputs, for the fuzzer to start from. They are the same in every run. */
  List<byte[]> seeds() throws IOException;

  /** Whether the parser took the input. A refusal other than the documented one is thrown. */
  boolean accepts(byte[] input) throws IOException;

  @Override
  default void close() {}
}
