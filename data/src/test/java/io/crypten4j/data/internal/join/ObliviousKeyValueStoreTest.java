package io.crypten4j.data.internal.join;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObliviousKeyValueStoreTest {
  @ParameterizedTest
  @CsvSource({"0, 2", "1, 1", "129, 41", "50000, 2"})
  void givesBackEveryValueAndLeavesNoSlotEmpty(int size, int width) {
    List<String> keys = IntStream.range(0, size).mapToObj(Integer::toString).toList();
    long[] values = new Random(size).longs((long) width * size).toArray();
    ObliviousKeyValueStore map = ObliviousKeyValueStore.of(keys, width, values);

    long[] found = new long[values.length];
    IntStream.range(0, size).forEach(i -> map.addValue(keys.get(i), found, i));
    assertThat(found).isEqualTo(values);
    assertThat(Arrays.stream(map.words()).distinct().count())
        .isEqualTo(ObliviousKeyValueStore.length(size, width));
  }
}
