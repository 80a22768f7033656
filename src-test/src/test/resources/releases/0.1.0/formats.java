import io.crypten4j.core.io.*;

class Fixture {
  @Test
  void savesAndLoads() {
    jointly(
        mpc -> {
          Path myFile = Path.of(mpc.self().name() + ".shares");
          Tensor weights = Tensor.secret(mpc.party(0), () -> noise(3));
          // block 1
        });
    jointly(
        mpc -> {
          Path myFile = Path.of(mpc.self().name() + ".shares");
          // block 2
          assertClose(weights.reveal(), Tensor.of(noise(3)));
        });
  }

  @Test
  void keepsCheckpoints() {
    jointly(
        mpc -> {
          Path myFolder = Path.of("checkpoints", mpc.self().name());
          Layer model = new Linear(2, 1).secret(mpc.party(0));
          Optimizer sgd = Sgd.of(model.parameters(), 0.1);
          // block 3
          assertThat(Checkpoints.open(mpc, myFolder).restore(model, sgd)).isEqualTo(10);
        });
  }

  void train(long epoch) {}
}
