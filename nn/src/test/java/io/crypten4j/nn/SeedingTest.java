package io.crypten4j.nn;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.ConvOptions;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class SeedingTest {
  private static final ConvOptions GROUPS = ConvOptions.defaults().withGroups(2);

  private record Form(Layer unseeded, Function<Random, Layer> seeded) {}

  @Test
  void aGeneratorFixesTheValuesAndChangesNothingElse() {
    List<Form> forms =
        List.of(
            new Form(Conv.conv1d(2, 4, 3), r -> Conv.conv1d(2, 4, 3, r)),
            new Form(Conv.conv2d(2, 4, 3), r -> Conv.conv2d(2, 4, 3, r)),
            new Form(Conv.conv3d(2, 4, 3), r -> Conv.conv3d(2, 4, 3, r)),
            new Form(Conv.convTranspose1d(2, 4, 3), r -> Conv.convTranspose1d(2, 4, 3, r)),
            new Form(Conv.convTranspose2d(2, 4, 3), r -> Conv.convTranspose2d(2, 4, 3, r)),
            new Form(Conv.convTranspose3d(2, 4, 3), r -> Conv.convTranspose3d(2, 4, 3, r)),
            new Form(Conv.conv2d(2, 4, 3, GROUPS), r -> Conv.conv2d(2, 4, 3, GROUPS, r)),
            new Form(new Linear(2, 4), r -> new Linear(2, 4, r)),
            new Form(new Embedding(2, 4), r -> new Embedding(2, 4, r)),
            new Form(new MultiheadAttention(4, 2), r -> new MultiheadAttention(4, 2, r)),
            new Form(
                new TransformerEncoderLayer(4, 2, 8),
                r -> new TransformerEncoderLayer(4, 2, 8, r)));
    for (Form form : forms) {
      Layer layer = form.seeded().apply(new Random(1));
      assertThat(values(layer))
          .isEqualTo(values(form.seeded().apply(new Random(1))))
          .isNotEqualTo(values(form.seeded().apply(new Random(2))));
      assertThat(shapes(layer)).isEqualTo(shapes(form.unseeded()));
    }
  }

  private static double[] values(Layer layer) {
    return layer.state().values().stream()
        .flatMapToDouble(tensor -> Arrays.stream(tensor.plain().toDoubles()))
        .toArray();
  }

  private static List<Shape> shapes(Layer layer) {
    return layer.state().values().stream().map(Tensor::shape).toList();
  }
}
