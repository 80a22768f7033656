package io.crypten4j.test.fuzz;

import java.io.IOException;
import java.util.List;

/**
 * A parser under test. Jazzer calls the class's {@code public static fuzzerTestOneInput(byte[])},
 * and whatever that throws is a finding.
 */
public interface Target {
  /** Valid inputs, for the fuzzer to start from. */
  List<byte[]> seeds() throws IOException;

  /** Whether the parser took the input. A refusal other than the documented one is thrown. */
  boolean accepts(byte[] input) throws IOException;
}
