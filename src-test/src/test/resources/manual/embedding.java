import io.crypten4j.core.keeper.*;
import io.crypten4j.nn.onnx.*;

class Fixture {
  final LoopbackCluster members = LoopbackCluster.create(List.of("shop", "vendor"), "dealer");
  final Cluster cluster = members.cluster();
  final Layer plain = Sequential.of(new Linear(4, 2));
  final Path file = Path.of("kept.onnx");

  @Test
  void answers() throws Exception {
    Files.write(file, OnnxExport.toBytes(plain, Shape.of(1, 4)));
    together(
        () -> deal(cluster, members.key("dealer")),
        () -> {
          try (SessionKeeper vendor = start(members.key("vendor"));
              SessionKeeper keeper = start(members.key("shop"))) {
            RequestType<PlainTensor, PlainTensor> score = new RequestType<>("score");
            PlainTensor input = noise(1, 4);
            // block 2
            assertClose(result, plain.forward(Tensor.of(input)));
          }
        });
  }

  SessionKeeper start(MemberKey key) {
    // block 1
    return keeper;
  }
}
