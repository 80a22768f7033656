package io.crypten4j.cli.spi;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** A command's flags, as far as they were understood, for its audit record. */
record GivenFlags(CommandLine command) {
  /**
   * Those that the members share. Any other may be private, as a path, a stop token or the name of
   * an owner's own column is.
   */
  private static final Set<String> SHARED =
      Set.of(
          """
          --job --protocol --max-gigabytes --fractional-bits --parties --public-model
          --label --task --learner --depth --hidden --epochs --holdout --seed --resume
          --join --reveal-matches --exact-ids --exact-labels
          --reveal-model-to --reveal-to --reveal-probabilities
          --family --time --group-by --insecure-min-amounts
          --tokens --temperature --top-k --top-p --reveal-length
          --range --quota --max-values --max-size --terms --code
          """
              .split("\\s+"));

  /** The shared flags that were given, and the job's id in any case. */
  Map<String, Object> shared() {
    Map<String, Object> flags = new LinkedHashMap<>();
    for (OptionSpec option : command.getCommandSpec().options()) {
      String name = option.longestName();
      Object value = option.getValue();
      if (value != null
          && SHARED.contains(name)
          && (name.equals("--job") || !option.stringValues().isEmpty())) {
        flags.put(name, value);
      }
    }
    return flags;
  }

  /** A flag's value, if the command has the flag, and that has a value of this type. */
  <T> Optional<T> value(String flag, Class<T> type) {
    return Optional.ofNullable(command.getCommandSpec().findOption(flag))
        .<Object>map(OptionSpec::getValue)
        .filter(type::isInstance)
        .map(type::cast);
  }
}
