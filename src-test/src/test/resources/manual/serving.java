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
    // The owner counts rows under its home folder.
    System.setProperty("user.home", Path.of("").toAbsolutePath().toString());
    Path file = Files.write(Path.of("served.onnx"), OnnxExport.toBytes(plain, Shape.of(1, 2)));
    together(
        () -> InferenceDealer.run(roster, members.key("dealer"), Settings.defaults()),
        () -> owner(members.key("owner"), file),
        () -> {
          var options = ServerOptions.forJob("job");
          try (var helper = InferenceServer.start(roster, members.key("helper"), options)) {
            client(members.key("client"));
            add(helper, ClientCard.of(MemberKey.generate("ward")));
          }
        });
  }

  void owner(MemberKey key, Path file) {
    // block 2
  }

  void client(MemberKey key) {
    // block 3
  }

  void add(InferenceServer server, ClientCard card) {
    // block 1
  }

  void show(PlainTensor logits) {
    assertClose(logits, plain.forward(Tensor.of(image)));
  }
}
