import io.crypten4j.federated.*;
import io.crypten4j.federated.serving.*;
import io.crypten4j.nn.onnx.*;

class Fixture {
  final LoopbackRoster members =
      LoopbackRoster.create(List.of("owner", "helper"), "dealer", List.of("client"));
  final Roster roster = members.roster();
  final Layer plain = Sequential.of(new Linear(2, 3));
  final PlainTensor image = PlainTensor.of(new double[][] {{0.25, 0.75}});

  @Test
  void answers() throws Exception {
    Path file = Files.write(Path.of("served.onnx"), OnnxExport.toBytes(plain, Shape.of(1, 2)));
    together(
        () -> deal(roster.cluster(), members.key("dealer")),
        () -> owner(members.key("owner"), file),
        () -> {
          var options = ServerOptions.forJob("job");
          try (var helper = InferenceServer.start(roster, members.key("helper"), options)) {
            client(members.key("client"));
          }
        });
  }

  void owner(MemberKey key, Path file) {
    // block 1
  }

  void client(MemberKey key) {
    // block 2
  }

  void show(PlainTensor logits) {
    assertClose(logits, plain.forward(Tensor.of(image)));
  }
}
