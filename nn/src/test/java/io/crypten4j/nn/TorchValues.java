package io.crypten4j.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** The tensors that src/test/python/torch_values.py wrote, by case and name. */
final class TorchValues {
  static final Map<String, Map<String, Tensor>> CASES = read();

  private TorchValues() {}

  private static Map<String, Map<String, Tensor>> read() {
    Map<String, Map<String, Tensor>> cases = new LinkedHashMap<>();
    try (InputStream in = TorchValues.class.getResourceAsStream("torch-values.txt")) {
      for (String line :
          new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().skip(1).toList()) {
        String[] words = line.split(" ", -1);
        int[] sizes =
            words[3].equals("-")
                ? new int[0]
                : Arrays.stream(words[3].split("x", -1)).mapToInt(Integer::parseInt).toArray();
        double[] values = Arrays.stream(words).skip(4).mapToDouble(Double::parseDouble).toArray();
        cases
            .computeIfAbsent(words[0], name -> new LinkedHashMap<>())
            .put(words[1], Tensor.of(values, Shape.of(sizes)).to(DType.valueOf(words[2])));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return cases;
  }

  static void assertNear(
      String what, Tensor actual, Tensor expected, double absolute, double relative) {
    assertThat(actual.shape()).as(what).isEqualTo(expected.shape());
    double[] got = actual.reveal().toDoubles();
    double[] wanted = expected.reveal().toDoubles();
    for (int i = 0; i < got.length; i++) {
      assertThat(got[i])
          .as("%s, element %d", what, i)
          .isCloseTo(wanted[i], within(absolute + relative * Math.abs(wanted[i])));
    }
  }
}
