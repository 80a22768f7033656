package io.crypten4j.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.crypten4j.comm.PeerException;
import io.crypten4j.core.io.TensorMessages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PlacementTest {
  private record Resource(String name, List<String> closed) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      closed.add(name);
      if (name.equals("stuck")) {
        throw new IOException("private");
      }
    }
  }

  private static void each(Protocol protocol, Consumer<Session> program) {
    Session.local(
        Runs.names(protocol == Protocol.THREE_PARTY ? 3 : 2),
        Settings.defaults().withProtocol(protocol),
        program);
  }

  private static void assertUsable(Session mpc) {
    assertThat(mpc.party(1).run(() -> "yes").revealText(text -> text)).isEqualTo("yes");
  }

  @ParameterizedTest
  @EnumSource(Protocol.class)
  void handlesFeedCallsBecomeSecretAndAreRevealed(Protocol protocol) {
    AtomicInteger runs = new AtomicInteger();
    each(
        protocol,
        mpc -> {
          Party last = mpc.party(mpc.parties().size() - 1);
          Placed<List<Double>> list = last.run(() -> new ArrayList<>(List.of(0.1)));
          list.use(values -> values.add(2.0 * runs.incrementAndGet()));
          Placed<Double> factor = last.run(list, values -> values.get(1));
          Placed<PlainTensor> tensor =
              last.run(list, factor, (values, f) -> PlainTensor.of(values.get(0), f * f));
          assertThat(tensor.revealTensor(t -> t).toDoubles()).containsExactly(0.1, 4);
          assertThat(factor.revealBytes(f -> new byte[] {f.byteValue()})).containsExactly(2);
          ArithmeticSharedTensor secret = tensor.share(t -> t);
          Placed<PlainTensor> moved = mpc.party(0).revealHere(secret.add(secret));
          assertThat(moved.revealText(t -> "" + t.get(1))).isEqualTo("8.0");
          assertThat(factor).hasToString("Placed[#2 at " + last + "]");
        });
    assertThat(runs).hasValue(1);
  }

  @ParameterizedTest
  @EnumSource(Protocol.class)
  void allPartiesRefuseAForeignOrClosedHandle(Protocol protocol) {
    AtomicReference<Placed<Integer>> stale = new AtomicReference<>();
    each(Protocol.SIMULATE, mpc -> stale.set(mpc.party(0).run(() -> 1)));
    each(
        protocol,
        mpc -> {
          Placed<Integer> own = mpc.party(0).run(() -> 1);
          Placed<Integer> other = mpc.party(1).run(() -> 2);
          assertThatThrownBy(() -> mpc.party(0).run(own, other, Integer::sum))
              .isInstanceOf(IllegalArgumentException.class)
              .hasMessageContaining("code at p0 cannot read Placed[#2 at p1]");
          assertThatThrownBy(() -> mpc.party(0).run(stale.get(), x -> x))
              .hasMessageContaining("another session");
          own.close();
          own.close();
          assertThatThrownBy(() -> own.revealText(String::valueOf))
              .hasMessage("Placed[#1 at p0] is closed");
          assertUsable(mpc);
        });
  }

  @ParameterizedTest
  @EnumSource(Protocol.class)
  void aFailureIsThrownEverywhereAndItsTextStays(Protocol protocol) {
    each(
        protocol,
        mpc -> {
          Party owner = mpc.party(1);
          Throwable thrown = catchThrowable(() -> owner.run(() -> Integer.parseInt("private")));
          if (owner.isSelf()) {
            assertThat(thrown).hasMessageContaining("private");
          } else {
            assertThat(thrown).isInstanceOf(PeerException.class).hasMessageNotContaining("private");
          }
          assertThatThrownBy(() -> owner.run(() -> System.getProperty("no such property")))
              .hasMessageContaining(owner.isSelf() ? "null" : "p1");
          assertUsable(mpc);
        });
  }

  @ParameterizedTest
  @EnumSource(Protocol.class)
  void placedCodeIsAloneEvenInASimulation(Protocol protocol) {
    each(
        protocol,
        mpc -> {
          Party owner = mpc.party(1);
          Placed<Integer> other = mpc.party(0).run(() -> 1);
          List<Runnable> misuses =
              List.of(
                  () -> other.revealText(String::valueOf),
                  () -> other.use(x -> {}),
                  other::close,
                  () -> owner.run(() -> 1),
                  () -> Runs.share(mpc, 0, 1),
                  mpc::publicSeed,
                  mpc::sync,
                  mpc::close);
          Placed<String> view = owner.run(() -> mpc.self() + " " + mpc.party(0).isSelf());
          for (Runnable misuse : misuses) {
            assertThatThrownBy(() -> view.use(x -> misuse.run()))
                .hasMessageContaining(owner.isSelf() ? "runs there alone" : "p1");
          }
          assertThat(view.revealText(text -> text)).isEqualTo("p1 false");
          assertThat(other.revealText(String::valueOf)).isEqualTo("1");
        });
  }

  @ParameterizedTest
  @EnumSource(Protocol.class)
  void codeAtOnePartyCannotComputeOnASecretAndTheSessionGoesOn(Protocol protocol) {
    List<Function<ArithmeticSharedTensor, Object>> misuses =
        List.of(x -> x.mul(x), ArithmeticSharedTensor::toBinary, ArithmeticSharedTensor::reveal);
    each(
        protocol,
        mpc -> {
          Party owner = mpc.party(1);
          ArithmeticSharedTensor secret = Runs.share(mpc, 0, 3);
          for (Function<ArithmeticSharedTensor, Object> misuse : misuses) {
            Supplier<PlainTensor> code = () -> PlainTensor.of(misuse.apply(secret).hashCode() % 2);
            List<Runnable> calls =
                List.of(
                    () -> owner.run(code),
                    () -> mpc.share(owner, code),
                    () -> mpc.revealFrom(owner, () -> TensorMessages.toBytes(code.get())));
            for (Runnable call : calls) {
              assertThatThrownBy(call::run)
                  .hasMessageContaining(
                      owner.isSelf() ? "code at p1 runs there alone" : "its own error says why");
            }
          }
          assertThat(secret.mul(secret).reveal().item()).isEqualTo(9);
        });
  }

  @ParameterizedTest
  @EnumSource(Protocol.class)
  void aDeclaredInputCannotComeFromASecret(Protocol protocol) {
    Consumer<Session> program =
        mpc -> {
          ArithmeticSharedTensor secret = Runs.share(mpc, 0, 3);
          mpc.share(mpc.party(1), secret.shape(), DType.REAL, secret::reveal).reveal();
        };
    assertThatThrownBy(() -> each(protocol, program))
        .hasMessage("code at p1 runs there alone, but 'reveal [1]' takes all parties");
  }

  @ParameterizedTest
  @EnumSource(Protocol.class)
  void stateIsClosedOnceAndAtTheLatestWithTheSession(Protocol protocol) {
    List<String> closed = new CopyOnWriteArrayList<>();
    each(
        protocol,
        mpc -> {
          Party owner = mpc.party(1);
          Placed<Resource> first = owner.run(() -> new Resource("first", closed));
          owner.run(first, same -> same).close();
          owner.run(() -> new Resource("second", closed));
          owner.run(() -> new Resource("early", closed)).close();
          assertThatThrownBy(owner.run(() -> new Resource("stuck", closed))::close)
              .hasMessageNotContaining("private");
        });
    assertThat(closed).containsExactly("early", "stuck", "second", "first");
  }

  @Test
  void anAbortedSessionClosesItsState() {
    List<String> closed = new CopyOnWriteArrayList<>();
    each(
        Protocol.SIMULATE,
        mpc -> {
          mpc.party(0).run(() -> new Resource("kept", closed));
          Placed<Resource> stuck = mpc.party(0).run(() -> new Resource("stuck", closed));
          mpc.abort();
          stuck.close();
          assertThatThrownBy(() -> mpc.party(0).run(() -> 1)).hasMessageContaining("closed");
        });
    assertThat(closed).containsExactly("stuck", "kept");
  }

  @Test
  void partiesThatNameDifferentHandlesStop() {
    Consumer<Session> program =
        mpc -> {
          List<Placed<String>> handles =
              List.of(mpc.party(0).run(() -> "a"), mpc.party(0).run(() -> "b"));
          handles.get(mpc.self().rank()).revealText(text -> text);
        };
    assertThatThrownBy(() -> each(Protocol.DEALER, program)).isInstanceOf(PeerException.class);
  }
}
