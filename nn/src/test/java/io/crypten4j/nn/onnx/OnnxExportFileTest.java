package io.crypten4j.nn.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.Activation;
import io.crypten4j.nn.BatchNorm;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Sequential;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OnnxExportFileTest {
  private static final Shape INPUT = Shape.of(1, 2);

  @TempDir Path folder;

  @Test
  void aWrittenModelReadsBackAndReplacesTheOldFile() throws IOException {
    Path file = Files.writeString(folder.resolve("m.onnx"), "old");
    Layer model =
        Sequential.of(
            new Linear(2, 3, new Random(1)), Activation.leakyRelu(0.25), Activation.tanh());
    OnnxExport.write(model, INPUT, file);
    Tensor x = Tensor.randn(Shape.of(5, 2), new Random(2));
    assertThat(OnnxModel.read(file).forward(x).plain().toDoubles())
        .containsExactly(model.forward(x).plain().toDoubles(), within(1e-6));
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files).containsExactly(file);
    }
  }

  @Test
  void aPathThatCannotBeWrittenIsNamed() {
    for (Path path : List.of(folder, folder.resolve("absent").resolve("m.onnx"))) {
      assertThatThrownBy(() -> OnnxExport.write(new Linear(2, 1), INPUT, path))
          .isInstanceOf(UncheckedIOException.class)
          .hasMessageContaining("cannot write " + path);
    }
  }

  @Test
  void secretStatisticsAreRefusedByNameAndTheOldFileStays() throws IOException {
    Path file = Files.writeString(folder.resolve("m.onnx"), "old");
    Session.local(
        List.of("a", "b"),
        mpc -> {
          Layer norm = new BatchNorm(2);
          norm.forward(Tensor.secret(mpc.party("a"), () -> Tensor.randn(4, 2)));
          assertThatThrownBy(() -> OnnxExport.write(norm, INPUT, file))
              .isInstanceOf(IllegalArgumentException.class)
              .hasMessageContaining("'running_mean' is secret");
        });
    assertThat(file).hasContent("old");
  }
}
