package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.Npy;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GenerateCommandTest {
  private static final String GENERATE =
      "generate --model ../src-test/src/test/resources/decoders/gpt2.onnx --prompt @/prompt.npy --out @/out ";

  @TempDir Path folder;

  private Shell withPrompt(PlainTensor prompt) {
    Npy.write(prompt, folder.resolve("prompt.npy"));
    return new Shell(folder);
  }

  @Tag("long")
  @Test
  void processesGenerateUpToAStopToken() {
    withPrompt(PlainTensor.of(new long[] {5, 17, 42, 90, 3}, Shape.of(1, 5)))
        .succeed(GENERATE + "--stop 1 25 --reveal-length");
    assertThat(Npy.read(folder.resolve("out/tokens.npy")).toLongs())
        .containsExactly(44, 62, 12, 34, 25);
  }

  @Test
  void refusesBadPromptsAndOptions() {
    Shell shell = withPrompt(PlainTensor.of(5, 17));
    shell.assertRefused(GENERATE + "--protocol simulate", "expected one row of integers");
    shell.assertRefused(GENERATE + "--temperature -1", "the temperature is -1");
    shell.assertRefused("generate --model @/m.onnx --out @/out", "generate needs --prompt FILE");
    withPrompt(PlainTensor.ofLongs(5, 17))
        .assertRefused(
            GENERATE + "--protocol simulate --tokens 200", "the model reads at most 200");
  }
}
