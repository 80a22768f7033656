package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import io.crypten4j.autograd.ConvOptions;
import io.crypten4j.autograd.PadMode;
import io.crypten4j.autograd.PoolOptions;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.Activation;
import io.crypten4j.nn.AdaptivePool;
import io.crypten4j.nn.BatchNorm;
import io.crypten4j.nn.Conv;
import io.crypten4j.nn.Dropout;
import io.crypten4j.nn.Embedding;
import io.crypten4j.nn.Flatten;
import io.crypten4j.nn.GroupNorm;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.LayerNorm;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.PRelu;
import io.crypten4j.nn.Pad;
import io.crypten4j.nn.Pool;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.Sgd;
import io.crypten4j.nn.TransformerEncoderLayer;
import io.crypten4j.nn.onnx.OnnxExport;
import io.crypten4j.nn.onnx.OnnxModel;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Exported models give the same outputs in ONNX Runtime, and when they are imported again. */
class OnnxExportTest {
  private final Random random = new Random(1);
  @TempDir Path folder;

  private Tensor uniform(int... sizes) {
    return Tensor.of(random.doubles(Shape.of(sizes).numel(), -1, 1).toArray(), Shape.of(sizes));
  }

  static double[] inOnnxRuntime(byte[] model, Tensor x) throws OrtException {
    OrtEnvironment runtime = OrtEnvironment.getEnvironment();
    runtime.setTelemetry(false);
    long[] sizes = IntStream.of(x.shape().toArray()).asLongStream().toArray();
    FloatBuffer floats = FloatBuffer.allocate(x.numel());
    DoubleStream.of(x.plain().toDoubles()).forEach(value -> floats.put((float) value));
    try (OrtSession session = runtime.createSession(model);
        OnnxTensor input =
            x.dtype() == DType.INT
                ? OnnxTensor.createTensor(runtime, LongBuffer.wrap(x.plain().toLongs()), sizes)
                : OnnxTensor.createTensor(runtime, floats.flip(), sizes);
        OrtSession.Result result = session.run(Map.of("input", input))) {
      FloatBuffer output = ((OnnxTensor) result.get(0)).getFloatBuffer();
      return IntStream.range(0, output.remaining()).mapToDouble(output::get).toArray();
    }
  }

  private void assertExports(Layer model, Tensor x) throws Exception {
    byte[] bytes = OnnxExport.toBytes(model, x.shape().with(0, 1));
    double[] expected = model.eval().forward(x).plain().toDoubles();
    assertThat(inOnnxRuntime(bytes, x)).containsExactly(expected, within(2e-5));
    OnnxModel imported = OnnxModel.read(Files.write(folder.resolve("model.onnx"), bytes));
    assertThat(imported.forward(x).plain().toDoubles()).containsExactly(expected, within(2e-5));
    assertThat(inOnnxRuntime(OnnxExport.toBytes(imported, x.shape()), x))
        .containsExactly(expected, within(2e-5));
  }

  /** Gives every weight and statistic a seeded value of its own, so that a mix-up shows. */
  private Layer disturbed(Layer model, Tensor x) {
    model
        .parameters()
        .forEach(
            parameter ->
                parameter.set(uniform(parameter.get().shape().toArray()).mul(0.5).add(0.1)));
    model.forward(x);
    return model;
  }

  @Test
  void aModelTrainedInSecretAndThenRevealed() throws Exception {
    Tensor x = uniform(7, 5);
    Layer revealed =
        Session.localResults(
                List.of("a", "b"),
                Settings.defaults(),
                mpc -> {
                  Layer model =
                      Sequential.of(
                              new Linear(5, 8), Tensor::relu, new Linear(8, 3), y -> y.softmax(1))
                          .secret(mpc.party(0));
                  model
                      .forward(Tensor.secret(mpc.party(1), x::plain))
                      .select(1, 0)
                      .sum()
                      .backward();
                  Sgd.of(model.parameters(), 0.1).step();
                  assertThatThrownBy(() -> OnnxExport.toBytes(model, x.shape()))
                      .hasMessageContaining("secret");
                  return model.reveal();
                })
            .get("a");
    assertExports(revealed, x);
  }

  @Test
  void aConvolutionalNetwork() throws Exception {
    Tensor x = uniform(3, 2, 9, 9);
    Layer model =
        Sequential.of(
            Pad.of(PadMode.REFLECT, 1, 0, 2, 1),
            Conv.conv2d(2, 4, 3, ConvOptions.defaults().withPadding(1).withGroups(2)),
            new BatchNorm(4),
            new PRelu(4),
            Pool.max2d(PoolOptions.kernel(3).withStride(2).withPadding(1)),
            Conv.convTranspose2d(
                4, 6, 3, ConvOptions.defaults().withStride(2).withOutputPadding(1)),
            new GroupNorm(3, 6),
            Activation.leakyRelu(0.2),
            Pad.constant(new int[] {1, 1}, 0.5),
            Pool.avg2d(2),
            Tensor::silu,
            AdaptivePool.avg2d(1),
            new Flatten(),
            new Dropout(0.5),
            new Linear(6, 2),
            Activation.logSigmoid());
    assertExports(disturbed(model, x), x);
  }

  @ParameterizedTest
  @CsvSource({"true, false", "false, true", "false, false"})
  void poolsOfAnyPaddingWithAndWithoutCeilMode(boolean max, boolean countPadding) throws Exception {
    Tensor x = uniform(2, 1, 5, 6);
    for (int kernel = 2; kernel <= 3; kernel++) {
      for (int stride = 2; stride <= 3; stride++) {
        for (int padding = 0; padding < kernel * kernel; padding++) {
          for (boolean ceil : new boolean[] {false, true}) {
            PoolOptions options =
                PoolOptions.kernel(kernel)
                    .withStride(stride)
                    .withPadding(new int[] {padding / kernel}, new int[] {padding % kernel})
                    .withCeilMode(ceil)
                    .withCountIncludePad(countPadding);
            assertExports(max ? Pool.max2d(options) : Pool.avg2d(options), x);
          }
        }
      }
    }
  }

  @Test
  void poolsThatOnnxRuntimeWouldRefuseOrMergeWithTheirPad() throws Exception {
    Tensor x = uniform(2, 1, 6, 7).sub(1);
    PoolOptions dilated = PoolOptions.kernel(2).withDilation(3).withStride(3).withCeilMode(true);
    assertExports(Pool.max2d(dilated), x);
    assertExports(Pool.max2d(dilated.withPadding(2)), x);
    assertExports(Sequential.of(Pad.constant(new int[] {1, 1}, 0), Pool.max2d(2)), x);
    assertExports(Pool.avg2d(2), uniform(3, 4, 4));
  }

  @Test
  void aTransformer() throws Exception {
    Tensor ids = Tensor.of(PlainTensor.of(random.ints(15, 0, 20).toArray(), Shape.of(3, 5)));
    TransformerEncoderLayer.Options decoder =
        TransformerEncoderLayer.Options.defaults()
            .withCausal(true)
            .withNormFirst(true)
            .withActivation(Tensor::gelu);
    Layer model =
        Sequential.of(
            new Embedding(20, 8),
            new TransformerEncoderLayer(8, 2, 16),
            new TransformerEncoderLayer(8, 4, 16, decoder),
            new LayerNorm(8));
    assertExports(disturbed(model, ids), ids);
  }

  @Test
  void anUnknownFunctionIsRefusedByItsPlace() {
    Layer model = Sequential.of(new Linear(2, 2), x -> x.clamp(0, 1e6));
    assertThatThrownBy(() -> OnnxExport.toBytes(model, Shape.of(1, 2)))
        .hasMessageContainingAll("layer '1'", "no ONNX form");
  }
}
