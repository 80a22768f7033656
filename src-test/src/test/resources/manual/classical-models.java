import io.crypten4j.core.io.Texts;
import io.crypten4j.nn.onnx.*;

class Fixture {
  @Test
  void labelsRows() throws Exception {
    Path file = Path.of("classical.onnx");
    try (var export = Fixture.class.getResourceAsStream("/classical/columns-logistic/model.onnx")) {
      Files.copy(export, file);
    }
    jointly(
        mpc -> {
          Party bank = mpc.party(0), client = mpc.party(1);
          // block 1
          assertThat(labels.isPresent()).isEqualTo(client.isSelf());
          labels.ifPresent(found -> assertThat(found.values()).containsExactly("low", "très haut"));
        });
  }
}
