package io.crypten4j.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.core.audit.AuditKey;
import io.crypten4j.test.Samples;
import io.crypten4j.test.fuzz.Checks;
import io.crypten4j.test.fuzz.Inputs;
import io.crypten4j.test.fuzz.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** An audit record is refused, or shown as lines that cannot steer a terminal. */
public final class AuditTarget implements Target {
  private final AuditKey key = AuditKey.read(Samples.at("0.2.0/audit/test-only.key"));
  private final Path file;

  public AuditTarget(Path folder) {
    file = folder.resolve("record.jsonl");
  }

  /** The first line with each other one, since the whole is longer than the fuzzer's inputs. */
  @Override
  public List<byte[]> seeds() throws IOException {
    List<String> lines = Files.readAllLines(Samples.at("0.2.0/audit/record.jsonl"));
    return lines.stream().map(line -> (lines.get(0) + "\n" + line + "\n").getBytes(UTF_8)).toList();
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    Inputs.write(file, input);
    Checks.parsed(file.toString(), () -> key.inputNames(file, input));
    Optional<List<String>> shown = Checks.parsed(file.toString(), () -> AuditView.of(file));
    shown.ifPresent(
        lines ->
            Checks.require(
                String.join("", lines).chars().noneMatch(Character::isISOControl),
                "no control character is shown"));
    return shown.isPresent();
  }
}
