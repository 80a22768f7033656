package io.crypten4j.federated.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Shape;
import io.crypten4j.federated.internal.wire.ServingShape;
import io.crypten4j.nn.onnx.OnnxModel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PairingsTest {
  @TempDir Path folder;

  private static Shape shape(String sizes) {
    return Shape.of(Stream.of(sizes.split(" ")).mapToInt(Integer::parseInt).toArray());
  }

  private static List<Integer> declared(String sizes) {
    return sizes.isEmpty() ? List.of() : Stream.of(sizes.split(" ")).map(Integer::valueOf).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # Each row against each, however the pairs are laid out.
      -1 3    | -1 3    | 7 3   | 9 3   | t Transpose b; y MatMul a t                  | 63
      -1 3    | -1 3    | 7 3   | 7 3   | t Transpose b; y MatMul a t                  | 49
      -1 3    | -1 3    | 7 3   | 1 3   | t Transpose a; y MatMul a t                  | 49
      -1 1 3  | 1 -1 3  | 7 1 3 | 1 9 3 | y Sub a b                                    | 63
      1 -1 3  | 1 3 -1  | 1 7 3 | 1 3 9 | m MatMul a b; y Flatten m                    | 63
      ''      | ''      | 7 3   | 9 3   | t Transpose b; y MatMul a t                  | 63
      # Rows whose number is fixed.
      7 3     | -1 3    | 7 3   | 9 3   | t Transpose b; y MatMul a t                  | 63
      7 3     | 7 3     | 7 3   | 7 3   | t Transpose b; y MatMul a t                  | 49
      7 3     | 7 3     | 7 3   | 7 3   | y Add a b                                    | 7
      # Rows side by side, whose answer is as large as that of pairs.
      -1 7    | -1 7    | 7 7   | 7 7   | y Add a b                                    | 7
      # The second size only seems open.
      -1 -1   | 3 1     | 7 3   | 3 1   | y MatMul a b                                 | 7
      """)
  void pairsAreCountedAndRowsSideBySideAreNot(
      String first, String second, String a, String b, String nodes, long rows) {
    Path file = Models.ofTwo(folder, declared(first), declared(second), nodes.split("; "));
    OnnxModel model = OnnxModel.read(file);
    Terms terms =
        Terms.of(
            ServedModel.of(file).withRange(new InputRange(1, 2)),
            model,
            "owner",
            ServerOptions.forJob("job"));
    Tensor answer =
        model.run(Map.of("a", Tensor.full(shape(a), 1), "b", Tensor.full(shape(b), 1))).get("y");
    List<ServingShape> query =
        Stream.of(a, b).map(sizes -> ServingMessages.shape(shape(sizes))).toList();
    assertThat(new Pairings(terms, model).count(query, List.of(answer.shape()))).isEqualTo(rows);
  }

  @Tag("long")
  @Test
  void aServiceChargesEachPair() {
    Path file =
        Models.ofTwo(folder, List.of(-1, 3), List.of(-1, 3), "t Transpose b", "y MatMul a t");
    try (Deployment service = new Deployment(file, Protocol.DEALER)) {
      service.model = service.model.withQuota(30);
      InferenceClient ann = service.startAll().client("ann");
      Map<String, PlainTensor> query =
          Map.of("a", Tensor.zeros(4, 3).plain(), "b", Tensor.zeros(5, 3).plain());
      assertThat(ann.query(query)).containsKey("y");
      assertThat(ann.quota().used()).isEqualTo(20);
      assertThatThrownBy(() -> ann.query(query))
          .isInstanceOf(QuotaExceededException.class)
          .hasMessageContaining("20 rows");
    }
  }
}
