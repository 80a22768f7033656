package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Caches;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Where someone deals for trusting parties, what was opened is not opened again after cat or split.
 */
class KeptOpeningsTest {
  private static final int HEADS = 2;
  private static final int WIDTH = 4;

  static List<Setup> setups() {
    return List.of(
        new Setup(Protocol.SIMULATE, 2, Setup.Transport.NONE),
        new Setup(Protocol.DEALER, 2, Setup.Transport.MEMORY),
        new Setup(Protocol.DEALER, 3, Setup.Transport.MEMORY),
        new Setup(Protocol.THREE_PARTY, 3, Setup.Transport.MEMORY));
  }

  private static Tensor integers(long seed, int... sizes) {
    Shape shape = Shape.of(sizes);
    return Tensor.of(
        PlainTensor.of(new Random(seed).longs(shape.numel(), -999, 999).toArray(), shape));
  }

  /** The words that each holder sent each other one. */
  private static long opened(Setup setup, Cost cost) {
    int holders = setup.protocol() == Protocol.THREE_PARTY ? 2 : setup.parties();
    return cost.bytes() / Long.BYTES / (holders * (holders - 1L));
  }

  @ParameterizedTest
  @MethodSource("setups")
  void aGrowingCacheOpensOnlyItsNewRow(Setup setup) {
    setup.run(
        mpc -> {
          Tensor plain = integers(0, HEADS, 1, WIDTH);
          Tensor cache = Tensor.secret(mpc.party(0), plain::plain);
          cache.mul(cache);
          for (int token = 1; token <= 12; token++) {
            Tensor key = integers(token, HEADS, 1, WIDTH);
            Tensor query = integers(-token, HEADS, 1, WIDTH);
            cache = Tensor.cat(1, cache, Tensor.secret(mpc.party(1), key::plain).mul(1));
            plain = Tensor.cat(1, plain, key);
            Tensor secretQuery = Tensor.secret(mpc.party(0), query::plain).mul(1);
            Cost before = mpc.cost();
            Tensor scores = secretQuery.matmul(cache.transpose(1, 2));
            assertThat(opened(setup, mpc.cost().since(before))).isEqualTo(2 * HEADS * WIDTH);
            assertThat(scores.reveal()).isEqualTo(query.matmul(plain.transpose(1, 2)).plain());
          }
          assertThat(cache.relu().reveal()).isEqualTo(plain.relu().plain());
          return true;
        });
  }

  @ParameterizedTest
  @MethodSource("setups")
  void thePartsOfASplitNeedNoOpening(Setup setup) {
    setup.run(
        mpc -> {
          Tensor plain = integers(1, 6, 5);
          Tensor x = Tensor.secret(mpc.party(1), plain::plain);
          x.mul(x);
          Cost before = mpc.cost();
          List<Tensor> parts = x.t().split(3, 1);
          Tensor product = parts.get(0).mul(parts.get(1));
          assertThat(opened(setup, mpc.cost().since(before))).isZero();
          assertThat(product.reveal())
              .isEqualTo(plain.slice(0, 0, 3).mul(plain.slice(0, 3, 6)).t().plain());
          return true;
        });
  }

  @Test
  void underSpdz2kACacheOfOpenedRowsIsNotOpenedAgain() {
    new Setup(Protocol.SPDZ2K, 2, Setup.Transport.MEMORY)
        .run(
            mpc -> {
              Tensor plain = integers(0, HEADS, 6, WIDTH);
              Tensor query = integers(1, HEADS, 1, WIDTH);
              Value cache = Value.of(plain.narrow(1, 0, 0));
              for (int token = 1; token <= 6; token++) {
                Tensor key =
                    Tensor.secret(mpc.party(1), plain.narrow(1, token - 1, 1)::plain).mul(1);
                Tensor secretQuery = Tensor.secret(mpc.party(0), query::plain).mul(1);
                Cost before = mpc.cost();
                cache = Caches.extend(List.of(cache, Value.of(key)), 1);
                Tensor scores = secretQuery.matmul(Tensor.of(cache).transpose(1, 2));
                assertThat(mpc.cost().since(before).bytes()).isEqualTo(2 * 14 * 2 * HEADS * WIDTH);
                assertThat(scores.reveal())
                    .isEqualTo(query.matmul(plain.narrow(1, 0, token).transpose(1, 2)).plain());
              }
              return true;
            });
  }

  /** Joins along changing dimensions nest, until the whole is opened afresh. */
  @ParameterizedTest
  @MethodSource("setups")
  void deepJoinsStayRight(Setup setup) {
    setup.run(
        mpc -> {
          Tensor plain = integers(2, 3, 3);
          Tensor x = Tensor.secret(mpc.party(0), plain::plain);
          for (int step = 0; step < 12; step++) {
            assertThat(x.mul(x).reveal()).isEqualTo(plain.mul(plain).plain());
            x = Tensor.cat(0, x, x.slice(0, 0, 1)).t();
            plain = Tensor.cat(0, plain, plain.slice(0, 0, 1)).t();
          }
          return true;
        });
  }
}
