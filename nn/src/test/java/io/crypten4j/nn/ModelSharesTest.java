package io.crypten4j.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelSharesTest {
  private static final List<String> PARTIES = List.of("a", "b");

  @TempDir Path folder;

  @Test
  void aModelStaysSecretFromOneSessionToTheNext() {
    Tensor x = Tensor.of(new double[][] {{1, -2, 3}});
    double[] expected = model(1).forward(x).plain().toDoubles();
    Session.local(
        PARTIES, mpc -> ModelShares.save(mpc, model(1).secret(mpc.party("a")), file(mpc)));
    Session.local(
        PARTIES,
        mpc -> {
          assertThatThrownBy(() -> ModelShares.load(mpc, new Linear(3, 5), file(mpc)))
              .isInstanceOf(IllegalArgumentException.class);
          Tensor y = ModelShares.load(mpc, model(2), file(mpc)).forward(x);
          assertThat(y.isSecret()).isTrue();
          assertThat(y.reveal().toDoubles()).containsExactly(expected, within(1e-3));
        });
  }

  private static Layer model(long seed) {
    return new Linear(3, 2, new Random(seed));
  }

  private Path file(Session mpc) {
    return folder.resolve(mpc.self().name());
  }
}
