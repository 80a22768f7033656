package io.crypten4j.core.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.comm.PeerException;
import io.crypten4j.core.ArithmeticSharedTensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.core.TensorValue;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharesTest {
  private static final List<String> PAIR = List.of("a", "b");
  private static final PlainTensor X = PlainTensor.of(1.5, -2.25, 300);
  private static final Settings SIMULATED = Settings.defaults().withProtocol(Protocol.SIMULATE);

  @TempDir Path folder;

  private Path file(Session mpc) {
    return folder.resolve(mpc.self().name());
  }

  private static Map<String, TensorValue> secret(Session mpc) {
    return Map.of("x", mpc.share(mpc.party(0), () -> X));
  }

  private void save(List<String> parties, Settings settings) {
    Session.local(parties, settings, mpc -> Shares.save(mpc, secret(mpc), Map.of(), file(mpc)));
  }

  @Test
  void loadsInAnotherOrderAndPrecision() throws IOException {
    PlainTensor big = PlainTensor.of(new Random(1).longs(20_001).toArray(), Shape.of(3, 6667));
    Map<String, String> ids =
        Session.localResults(
            List.of("a", "b", "c"),
            Settings.defaults(),
            mpc -> {
              ArithmeticSharedTensor x = mpc.share(mpc.party("b"), () -> X);
              Map<String, TensorValue> tensors = new LinkedHashMap<>();
              tensors.put("x", x);
              tensors.put("fine", x.withFractionalBits(30));
              tensors.put("bits", x.gt(PlainTensor.scalar(0)));
              tensors.put("public", X);
              tensors.put("big", mpc.share(mpc.party("c"), () -> big));
              tensors.put("empty", mpc.share(mpc.party("a"), () -> PlainTensor.ofLongs()));
              return Shares.save(mpc, tensors, Map.of("by", mpc.self().name()), file(mpc));
            });
    assertThat(Shares.describe(folder.resolve("b")))
        .isEqualTo(
            new SaveInfo(ids.get("a"), "b", List.of("a", "b", "c"), false, Map.of("by", "b")));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("a"))))
        .isEqualTo("rw-------");
    for (int bits : new int[] {12, 20}) {
      Session.local(
          List.of("c", "a", "b"),
          Settings.defaults().withFractionalBits(bits),
          mpc -> {
            LoadedShares loaded = Shares.load(mpc, file(mpc));
            assertThat(loaded.tensors().keySet())
                .containsExactly("x", "fine", "bits", "public", "big", "empty");
            assertThat(loaded.secret("x").reveal()).isEqualTo(X);
            assertThat(loaded.secret("fine").fractionalBits()).isEqualTo(30);
            assertThat(loaded.secret("x").mul(loaded.secret("x")).reveal().toDoubles())
                .containsExactly(new double[] {2.25, 5.0625, 90000}, within(1e-3));
            assertThat(loaded.secret("x").mul(loaded.secret("bits")).reveal().toDoubles())
                .containsExactly(1.5, 0, 300);
            assertThat(loaded.secret("fine").reveal()).isEqualTo(X);
            assertThat(loaded.secret("x").fractionalBits()).isEqualTo(bits);
            assertThat(loaded.plain("public")).isEqualTo(X);
            assertThat(loaded.secret("big").reveal()).isEqualTo(big);
            assertThat(loaded.secret("empty").shape()).isEqualTo(Shape.of(0));
          });
    }
  }

  @Test
  void loadedRealsHaveTheNewSessionsRange() {
    Session.local(
        PAIR,
        mpc ->
            Shares.save(
                mpc,
                Map.of("x", mpc.share(mpc.party(0), () -> PlainTensor.of(100_000.0))),
                Map.of(),
                file(mpc)));
    Session.local(
        PAIR,
        Settings.defaults().withFractionalBits(12),
        mpc -> {
          ArithmeticSharedTensor x = Shares.load(mpc, file(mpc)).secret("x");
          assertThat(x.mul(x).reveal().item()).isEqualTo(1e10);
        });
  }

  @Test
  void eachSaveHasFreshSharesAndStreamsHoldSeveral() {
    Session.local(
        PAIR,
        mpc -> {
          Map<String, TensorValue> tensors = secret(mpc);
          ByteArrayOutputStream out = new ByteArrayOutputStream();
          Shares.save(mpc, tensors, Map.of(), out);
          int end = out.size();
          Shares.save(mpc, tensors, Map.of(), out);
          byte[] bytes = out.toByteArray();
          assertThat(Arrays.copyOfRange(bytes, end - 40, end - 32))
              .isNotEqualTo(Arrays.copyOfRange(bytes, 2 * end - 40, 2 * end - 32));
          InputStream in = new ByteArrayInputStream(bytes);
          assertThat(Shares.load(mpc, in).secret("x").reveal()).isEqualTo(X);
          assertThat(Shares.load(mpc, in).secret("x").reveal()).isEqualTo(X);
        });
  }

  @Test
  void refusesEveryCutAndEveryChangedByte() throws IOException {
    save(PAIR, Settings.defaults());
    byte[] good = Files.readAllBytes(folder.resolve("b"));
    Path bad = folder.resolve("bad");
    for (int i = 0; i < good.length; i++) {
      Files.write(bad, Arrays.copyOf(good, i));
      assertThatThrownBy(() -> Shares.describe(bad)).hasMessageStartingWith(bad + " is cut short");
      byte[] changed = good.clone();
      changed[i] ^= 2;
      Files.write(bad, changed);
      assertThatThrownBy(() -> Shares.describe(bad)).hasMessageStartingWith(bad.toString());
    }
  }

  @Test
  void aForeignFileFailsAllAndLeavesTheSessionUsable() throws IOException {
    save(List.of("b", "a"), SIMULATED);
    Session.local(
        PAIR,
        SIMULATED,
        mpc -> assertThat(Shares.load(mpc, folder.resolve("b")).secret("x").reveal()).isEqualTo(X));
    Files.move(folder.resolve("b"), folder.resolve("simulated"));
    save(List.of("b", "c"), Settings.defaults());
    Files.move(folder.resolve("b"), folder.resolve("others"));
    save(PAIR, Settings.defaults());
    Path old = Files.move(folder.resolve("b"), folder.resolve("old"));
    save(PAIR, Settings.defaults());
    Files.writeString(folder.resolve("text"), "id,age");
    byte[] newer = Files.readAllBytes(old);
    newer[8] = 3;
    Files.write(folder.resolve("newer"), newer);
    Map<String, String> faults =
        new TreeMap<>(
            Map.of(
                "simulated",
                "saved by a simulation",
                "others",
                "the parties [b, c]",
                "a",
                "the shares of a",
                "text",
                "not a file of saved shares",
                "newer",
                "version 3",
                "missing",
                "no such file"));
    Session.local(
        PAIR,
        mpc -> {
          boolean holder = mpc.party("b").isSelf();
          faults.forEach(
              (name, fault) -> {
                Path path = holder ? folder.resolve(name) : file(mpc);
                Throwable error = catchThrowable(() -> Shares.load(mpc, path));
                if (holder) {
                  assertThat(error).hasMessageContainingAll(path.toString(), fault);
                } else {
                  assertThat(error)
                      .isInstanceOf(PeerException.class)
                      .hasMessage("b could not load its shares; its own error says why");
                }
              });
          assertThatThrownBy(() -> Shares.load(mpc, holder ? old : file(mpc)))
              .hasMessageContaining("all must come from one save");
          assertThat(Shares.load(mpc, file(mpc)).secret("x").reveal()).isEqualTo(X);
        });
    Session.local(
        PAIR,
        SIMULATED,
        mpc ->
            assertThatThrownBy(() -> Shares.load(mpc, file(mpc)))
                .hasMessageContaining("a simulation cannot load it"));
  }

  @Test
  void aFailedWriteFailsAllAndKeepsTheOldFiles() {
    save(PAIR, Settings.defaults());
    String id = Shares.describe(folder.resolve("a")).id();
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            throw new IOException("No space left on device");
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            write(0);
          }
        };
    Session.local(
        PAIR,
        mpc -> {
          Map<String, TensorValue> tensors = secret(mpc);
          if (mpc.party("b").isSelf()) {
            assertThatThrownBy(() -> Shares.save(mpc, tensors, Map.of(), full))
                .hasMessageContaining("No space left");
          } else {
            assertThatThrownBy(() -> Shares.save(mpc, tensors, Map.of(), file(mpc)))
                .isInstanceOf(PeerException.class);
          }
          assertThatThrownBy(() -> Shares.save(mpc, tensors, Map.of(), folder.resolve("a")))
              .hasMessageMatching(".*(a file of its own|could not write).*");
          assertThat(Shares.load(mpc, file(mpc)).info().id()).isEqualTo(id);
        });
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("a", "b");
  }
}
