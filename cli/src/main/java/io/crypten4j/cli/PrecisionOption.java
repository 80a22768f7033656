package io.crypten4j.cli;

import io.crypten4j.core.Settings;
import picocli.CommandLine.Option;

/** The picocli mixin that chooses a session's precision. */
final class PrecisionOption {
  @Option(
      names = "--fractional-bits",
      paramLabel = "N",
      description = "The precision, from 8 to 24 (default: 16).")
  int bits = Settings.defaults().fractionalBits();
}
