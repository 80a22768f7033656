import io.crypten4j.nn.onnx.*;

class Fixture {
  @Test
  void infers() throws Exception {
    Layer plain = Sequential.of(new Linear(4, 2));
    Path file = Files.write(Path.of("models.onnx"), OnnxExport.toBytes(plain, Shape.of(1, 4)));
    PlainTensor pixels = noise(1, 4);
    jointly(
        mpc -> {
          Party vendor = mpc.party(0), client = mpc.party(1);
          // block 1
          assertThat(outputs.isPresent()).isEqualTo(client.isSelf());
          outputs.ifPresent(
              found -> assertClose(found.get("output"), plain.forward(Tensor.of(pixels))));
        });
  }
}
