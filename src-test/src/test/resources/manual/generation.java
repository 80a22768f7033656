import io.crypten4j.nn.onnx.*;

class Fixture {
  @Test
  void generates() throws Exception {
    Path file = Path.of("decoder.onnx");
    try (var export = Fixture.class.getResourceAsStream("/decoders/llama.onnx")) {
      Files.copy(export, file);
    }
    long[] prompt = {5, 17, 42, 90, 3};
    jointly(
        mpc -> {
          Party vendor = mpc.party(0), client = mpc.party(1);
          // block 1
          assertThat(tokens.isPresent()).isEqualTo(client.isSelf());
          tokens.ifPresent(found -> assertThat(found).hasSize(32).startsWith(29, 29, 29, 29, 33));
          // block 2
          assertThat(adam.parameters()).hasSize(8);
        });
  }
}
