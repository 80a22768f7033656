package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.Npy;
import io.crypten4j.gpu.internal.OpenClDevices;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.onnx.OnnxExport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(600)
class DeviceFlagTest {
  /** With the layer's size, enough for the product to go to the device. */
  private final Tensor input = eighths(Shape.of(128, 256));

  private final Layer model = new Linear(256, 256);

  @TempDir Path folder;

  private static Tensor eighths(Shape shape) {
    double[] values =
        IntStream.range(0, shape.numel()).mapToDouble(i -> (i % 7 - 3) / 8.0).toArray();
    return Tensor.of(PlainTensor.of(values, shape));
  }

  @BeforeEach
  void writeFiles() throws IOException {
    model.parameters().forEach(weight -> weight.set(eighths(weight.get().shape())));
    Files.write(folder.resolve("m.onnx"), OnnxExport.toBytes(model, input.shape()));
    Npy.write(input.plain(), folder.resolve("x.npy"));
  }

  private Output infer(String device) {
    return Output.of(
        () ->
            Crypten.run(
                "infer",
                "--model=" + folder.resolve("m.onnx"),
                "--input=input=" + folder.resolve("x.npy"),
                "--out=" + folder.resolve("out"),
                "--device=" + device));
  }

  @Test
  void anUnknownDeviceIsRefusedWithTheList() {
    Output output = infer("abacus");
    assertThat(output.status()).isEqualTo(2);
    assertThat(output.err()).contains("there is no device 'abacus'; the devices are cpu");
  }

  @Test
  @Tag("long")
  void openClGivesThePlainAnswer() {
    assumeFalse(new OpenClDevices().devices().isEmpty(), "there is no OpenCL device");
    Output output = infer("opencl");
    assertThat(output.status()).as(output.err()).isZero();
    // Eighths are encoded exactly, which leaves one unit in the last place for the rescaling.
    assertThat(Npy.read(folder.resolve("out/output.npy")).toDoubles())
        .containsExactly(model.forward(input).plain().toDoubles(), within(0x1p-15));
  }
}
