package io.crypten4j.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.Shares;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class CheckpointsTest {
  private static final List<String> PARTIES = List.of("a", "b", "c");

  @TempDir Path folder;

  private record Run(long start, double[] weights) {}

  @Test
  void aRestoredRunFollowsTheUnbrokenOne() {
    Run whole = train("whole", 6);
    assertThat(train("parts", 3).start()).isZero();
    Run rest = train("parts", 6);
    assertThat(rest.start()).isEqualTo(3);
    assertThat(rest.weights()).containsExactly(whole.weights(), within(2e-3));
    assertThat(folder.resolve("parts/b").toFile().list())
        .containsExactlyInAnyOrder("checkpoint-5.shares", "checkpoint-6.shares");
  }

  @Test
  void skipsWhatOnePartyNeverPutInPlace() throws IOException {
    train("run", 3);
    Path draft = folder.resolve("run/b/.checkpoint-3.shares.00ff.tmp");
    Files.move(file("run/b", 3), draft);
    assertThat(train("run", 4).start()).isEqualTo(2);
    assertThat(draft).doesNotExist();
    assertThat(train("run", 4).start()).isEqualTo(4);
  }

  @Test
  void skipsCutAndAlteredFilesAndDeletesNoneThatItCannotReplace() throws IOException {
    train("run", 3);
    byte[] newest = Files.readAllBytes(file("run/c", 3));
    Files.write(file("run/c", 3), Arrays.copyOf(newest, newest.length - 1));
    assertThat(train("run", 0).start()).isEqualTo(2);
    byte[] older = Files.readAllBytes(file("run/a", 2));
    older[older.length - 40] ^= 1;
    Files.write(file("run/a", 2), older);
    assertThat(train("run", 4).start()).isZero();
    assertThat(file("run/b", 3)).exists();
  }

  @Test
  void skipsFilesOfAnotherRunOrParty() throws IOException {
    train("run", 3);
    train("other", 3);
    Files.copy(file("other/b", 3), file("run/b", 3), StandardCopyOption.REPLACE_EXISTING);
    assertThat(train("run", 0).start()).isEqualTo(2);
    Files.copy(file("run/a", 2), file("run/b", 2), StandardCopyOption.REPLACE_EXISTING);
    assertThat(train("run", 0).start()).isZero();
  }

  @Test
  void twoRestartsFromOneCheckpointShareNoMask() throws IOException {
    train("run", 1);
    byte[][] saved = new byte[2][];
    for (int restart = 0; restart < 2; restart++) {
      Session.local(
          PARTIES,
          mpc -> {
            Layer model = new Linear(4, 1).secret(mpc.party(0));
            Optimizer sgd = Sgd.of(model.parameters(), 0.1, 0.9);
            Checkpoints checkpoints = Checkpoints.open(mpc, own("run", mpc));
            checkpoints.save(model, sgd, checkpoints.restore(model, sgd));
          });
      saved[restart] = Files.readAllBytes(file("run/b", 2));
      for (String party : PARTIES) {
        Files.delete(file("run/" + party, 2));
      }
    }
    // The model's five shares come first after the header and its checksum.
    int first = 16 + ByteBuffer.wrap(saved[0]).order(ByteOrder.LITTLE_ENDIAN).getInt(12) + 32;
    for (int at = first; at < first + 5 * Long.BYTES; at += Long.BYTES) {
      assertThat(Arrays.copyOfRange(saved[0], at, at + Long.BYTES))
          .isNotEqualTo(Arrays.copyOfRange(saved[1], at, at + Long.BYTES));
    }
  }

  @Test
  void refusesAnotherVersion() {
    train("run", 0);
    Session.local(
        PARTIES,
        mpc ->
            Shares.save(
                mpc,
                Map.of(),
                Map.of("checkpoint-version", "2"),
                own("run", mpc).resolve("checkpoint-1.shares")));
    assertThatThrownBy(() -> train("run", 1)).hasMessageContaining("not a checkpoint of version 1");
  }

  private Path file(String party, int number) {
    return folder.resolve(party).resolve("checkpoint-" + number + ".shares");
  }

  private Path own(String run, Session mpc) {
    return folder.resolve(run).resolve(mpc.self().name());
  }

  private Run train(String run, int steps) {
    return Session.localResults(
            PARTIES,
            Settings.defaults(),
            mpc -> {
              Tensor x =
                  Tensor.secret(
                      mpc.party(1),
                      () -> PlainTensor.of(new Random(1).doubles(32).toArray(), Shape.of(8, 4)));
              Linear model = new Linear(4, 1, new Random(2));
              model.secret(mpc.party(0));
              Optimizer sgd = Sgd.of(model.parameters(), 0.1, 0.9);
              Checkpoints checkpoints = Checkpoints.open(mpc, own(run, mpc));
              long start = checkpoints.restore(model, sgd);
              for (long step = start; step < steps; step++) {
                sgd.zeroGrad();
                model.forward(x).sub(3).square().sum().div(8).backward();
                sgd.step();
                checkpoints.save(model, sgd, step + 1);
              }
              return new Run(start, model.weight().get().reveal().toDoubles());
            })
        .get("a");
  }
}
