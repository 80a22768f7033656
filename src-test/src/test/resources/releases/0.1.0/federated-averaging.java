import io.crypten4j.federated.*;
import io.crypten4j.federated.averaging.*;
import org.junit.jupiter.api.function.Executable;

class Fixture {
  final List<String> clients = List.of("a", "b", "c");
  final LoopbackRoster members =
      LoopbackRoster.create(List.of("hub", "left", "right"), null, clients);
  final Roster roster = members.roster();

  @Test
  void averages() throws Exception {
    Layer model = new Linear(2, 1);
    // block 1
    List<Executable> roles = new ArrayList<>();
    roles.add(() -> hub(members.key("hub"), plan, model));
    for (String name : List.of("left", "right")) {
      roles.add(() -> aggregator(members.key(name), plan));
    }
    for (String name : clients) {
      roles.add(() -> participant(members.key(name), plan, new Linear(2, 1), 10));
    }
    together(roles.toArray(Executable[]::new));
  }

  void hub(MemberKey key, Plan plan, Layer model) {
    // block 2
    assertClose(weights.get("bias").plain(), model.state().get("bias").add(5));
  }

  void aggregator(MemberKey key, Plan plan) {
    // block 3
  }

  void participant(MemberKey key, Plan plan, Layer model, int rows) {
    // block 4
  }

  /** Adds 1 to every weight, so that the result counts the rounds. */
  double train(Layer model, long epochs, long epochBase) {
    model.parameters().forEach(parameter -> parameter.set(parameter.get().detach().add(1)));
    return 0.5;
  }
}
