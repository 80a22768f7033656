import io.crypten4j.core.stock.*;

class Fixture {
  final PlainTensor row = PlainTensor.of(new double[][] {{0.25, 0.75}});
  final List<PlainTensor> queries = List.of(row, row, row);

  static Layer layer() {
    return new Linear(2, 3, new Random(1));
  }

  @Test
  void answersFromAStock() {
    jointly(
        mpc -> {
          Party client = mpc.party(1);
          Layer model = layer();
          model.secret(mpc.party(0));
          // block 1
          assertThat(stock.servedBytes()).isPositive();
        });
  }

  void show(PlainTensor answer) {
    assertClose(answer, layer().forward(Tensor.of(row)));
  }
}
