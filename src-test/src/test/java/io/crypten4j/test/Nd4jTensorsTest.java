package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.Nd4jTensors;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class Nd4jTensorsTest {
  @Test
  void copiesViewsOfEveryTypeInEitherOrder() {
    for (DataType type : DataType.values()) {
      if (!type.isFPType() && !type.isIntType()) {
        continue;
      }
      for (char order : new char[] {'c', 'f'}) {
        INDArray array =
            Nd4j.createFromArray(new int[][] {{1, 2, 3}, {4, 5, 6}}).castTo(type).dup(order);
        PlainTensor plain = Nd4jTensors.toPlain(array);
        assertThat(plain.dtype()).isEqualTo(type.isFPType() ? DType.REAL : DType.INT);
        assertThat(plain.toLongs()).containsExactly(1, 2, 3, 4, 5, 6);
        assertThat(Nd4jTensors.toPlain(array.transpose()).toLongs())
            .containsExactly(1, 4, 2, 5, 3, 6);
        assertThat(Nd4jTensors.toPlain(array.getColumn(1)).toLongs()).containsExactly(2, 5);
        assertThat(Nd4jTensors.toPlain(array.getRow(1)).toLongs()).containsExactly(4, 5, 6);
      }
    }
  }

  @Test
  void roundTripsExactly() {
    for (PlainTensor tensor :
        List.of(
            PlainTensor.scalar(0.1),
            PlainTensor.of(new long[] {Long.MAX_VALUE - 1}, Shape.of()),
            PlainTensor.ofLongs(Long.MIN_VALUE + 1, (1L << 53) + 1),
            PlainTensor.ofArray(new boolean[][] {{true, false}, {false, false}}),
            PlainTensor.of(new double[0], Shape.of(2, 0, 3)),
            PlainTensor.ofLongs())) {
      assertThat(Nd4jTensors.toPlain(Nd4jTensors.toNd4j(tensor))).isEqualTo(tensor);
    }
    assertThat(Nd4jTensors.toPlain(Nd4j.empty(DataType.INT32))).isEqualTo(PlainTensor.ofLongs());
  }

  @Test
  void keepsUnsignedValuesOrRefusesThem() {
    INDArray ones = Nd4j.createFromArray(new long[] {0, -1});
    assertThat(Nd4jTensors.toPlain(ones.castTo(DataType.UINT32)))
        .isEqualTo(PlainTensor.ofLongs(0, 0xFFFFFFFFL));
    assertThatThrownBy(() -> Nd4jTensors.toPlain(ones.castTo(DataType.UINT64)))
        .hasMessageContaining("index [1]");
  }
}
