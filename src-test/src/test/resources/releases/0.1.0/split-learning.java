import io.crypten4j.federated.split.*;

class Fixture {
  static class Database {
    static Database open() {
      return new Database();
    }

    PlainTensor rows() {
      return PlainTensor.of(1, 2, 6);
    }
  }

  static class Clinic {
    static volatile PlainTensor stored;

    static PlainTensor rows() {
      return noise(4, 10);
    }

    static PlainTensor heldOut() {
      return noise(2, 10);
    }

    static PlainTensor labels() {
      return PlainTensor.ofLongs(0, 1, 1, 0);
    }

    static PlainTensor heldOutLabels() {
      return PlainTensor.ofLongs(0, 1);
    }

    static void store(PlainTensor value) {
      stored = value;
    }
  }

  static class Lab {
    static volatile Layer stored;

    static PlainTensor rows() {
      return noise(4, 20);
    }

    static PlainTensor heldOut() {
      return noise(2, 20);
    }

    static void store(Layer layer) {
      stored = layer;
    }
  }

  @Test
  void places() {
    jointly(
        mpc -> {
          Party clinic = mpc.party("clinic"), lab = mpc.party("lab");
          // block 1
          assertThat(count).isEqualTo("3");
        });
    assertThat(Clinic.stored.item()).isCloseTo(3, within(1e-3));
  }

  @Test
  void learns() {
    jointly(
        mpc -> {
          Party clinic = mpc.party("clinic"), lab = mpc.party("lab");
          // block 2
        });
    assertThat(Lab.stored.state().get("weight").shape()).isEqualTo(Shape.of(8, 20));
  }
}
