package io.crypten4j.data.internal.join;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.crypto.spi.Curve25519;
import io.crypten4j.data.PrivateJoin;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.bouncycastle.util.BigIntegers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Looks for ids in everything that a party receives during a join. */
@Timeout(600)
class JoinPrivacyTest {
  private static final List<String> NAMES = List.of("a", "b", "c", "d");
  private static final int IDS = 64;
  private static final BigInteger P = BigInteger.TWO.pow(255).subtract(BigInteger.valueOf(19));
  private static final BigInteger A = BigInteger.valueOf(486662);

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4})
  void noMessageHoldsAnIdOrItsHash(int owners) throws NoSuchAlgorithmException {
    for (List<byte[]> received : record(owners).values()) {
      StringBuilder all = new StringBuilder();
      received.forEach(message -> all.append(new String(message, ISO_8859_1)));
      for (int n = 0; n < IDS; n++) {
        byte[] hash = JoinHash.POINT.of(new byte[0], id(n));
        for (byte[] form :
            List.of(
                id(n).getBytes(UTF_8),
                id(n).getBytes(UTF_16BE),
                MessageDigest.getInstance("SHA-256").digest(id(n).getBytes(UTF_8)),
                hash,
                Curve25519.pointOf(hash))) {
          assertThat(all.indexOf(new String(form, 0, 8, ISO_8859_1))).isNegative();
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 4})
  void idsThatOnlySomeHoldCannotBeRecognised(int owners) {
    List<byte[]> received = record(owners).get("a");
    assertThat(points(received)).hasSize(owners * owners * IDS / 2).doesNotHaveDuplicates();

    // The join of the orders follows: sizes, questions, answers and shares.
    int end = received.size() - owners * (owners + 2);
    List<ObliviousKeyValueStore> shares =
        received.subList(end - owners, end).stream().map(JoinPrivacyTest::map).toList();
    int everyone = (1 << owners) - 1;
    for (int n = 0; n < IDS; n++) {
      for (int group = 1; group <= everyone; group++) {
        long[] sum = new long[PsiParty.WORDS];
        for (int rank = 0; rank < owners; rank++) {
          if (isIn(group, rank)) {
            shares.get(rank).addValue(id(n), sum, 0);
          }
        }
        assertThat(sum[0] == 0 || sum[1] == 0).isEqualTo((n & group) == everyone);
      }
    }
  }

  @Test
  void anOwnerAnswersEachOtherWithAnotherKey() {
    Session.local(
        NAMES.subList(0, 3),
        mpc -> {
          PsiParty owner = new PsiParty(mpc.party(0), List.of("x"));
          byte[] question = Curve25519.pointOf(JoinHash.POINT.of(new byte[0], "x"));
          assertThat(owner.evaluate(mpc.party(1), question))
              .isNotEqualTo(owner.evaluate(mpc.party(2), question));
        });
  }

  @Test
  void twoOwnersUseFreshKeysAndHideWhereTheirMatchesStand() {
    List<String> first = points(record(2).get("a"));
    assertThat(first).doesNotContainAnyElementsOf(points(record(2).get("a")));

    // The questions of a and b come first, then the answers to b and to a.
    List<String> ofB = first.subList(IDS, IDS * 3 / 2);
    List<String> ofA = first.subList(IDS * 3 / 2, IDS * 2);
    List<Integer> places =
        IntStream.range(0, IDS / 2).filter(i -> ofB.contains(ofA.get(i))).boxed().toList();
    assertThat(places)
        .hasSize(IDS / 4)
        .isNotEqualTo(IntStream.range(0, IDS / 4).map(i -> 2 * i + 1).boxed().toList());
  }

  @Test
  void hashesFollowElligatorAndNeverReachTheTwist() {
    for (int n = 0; n < 200; n++) {
      byte[] hash = JoinHash.POINT.of(new byte[0], id(n));
      BigInteger r = new BigInteger(1, org.bouncycastle.util.Arrays.reverse(hash)).clearBit(255);
      BigInteger u = A.negate().multiply(r.pow(2).shiftLeft(1).add(BigInteger.ONE).modInverse(P));
      BigInteger expected = (isOnCurve(u) ? u : u.add(A).negate()).mod(P);
      assertThat(isOnCurve(expected)).isTrue();
      assertThat(org.bouncycastle.util.Arrays.reverse(Curve25519.pointOf(hash)))
          .isEqualTo(BigIntegers.asUnsignedByteArray(32, expected));
    }
  }

  /** 0 and 1 are points of small order, and 2 is on the twist. */
  @ParameterizedTest
  @ValueSource(bytes = {0, 1, 2})
  void refusesAnInvalidPoint(byte u) {
    assertRefused(Arrays.copyOf(new byte[] {u}, 32), "b sent an invalid point");
  }

  @Test
  void refusesAMessageOfAnotherLength() {
    assertRefused(new byte[31], "b sent a malformed message");
  }

  private static void assertRefused(byte[] inPlaceOfAPoint, String error) {
    Session.local(
        NAMES.subList(0, 2),
        mpc -> {
          int[] count = {0};
          // The sizes and the question of a precede that of b.
          Session garbled = tapped(mpc, message -> ++count[0] == 4 ? inPlaceOfAPoint : message);
          boolean victim = mpc.self().rank() == 0;
          assertThatThrownBy(
                  () -> PrivateJoin.revealMatches(victim ? garbled : mpc, me -> List.of("x")))
              .isInstanceOf(PeerException.class)
              .hasMessageContaining(victim ? error : "failed");
        });
  }

  /** The messages that each party gets. Owner r holds the numbers whose bit r is set. */
  private static Map<String, List<byte[]>> record(int owners) {
    return Session.localResults(
        NAMES.subList(0, owners),
        Settings.defaults(),
        mpc -> {
          List<byte[]> received = new ArrayList<>();
          UnaryOperator<byte[]> keep =
              message -> {
                received.add(message.clone());
                return message;
              };
          PrivateJoin.revealMatches(tapped(mpc, keep), JoinPrivacyTest::ids);
          return received;
        });
  }

  /** A session that passes each message through a tap, and allows no other way to communicate. */
  private static Session tapped(Session mpc, UnaryOperator<byte[]> tap) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          assertThat(method.getName()).isIn("parties", "party", "settings", "revealFrom", "abort");
          try {
            Object result = method.invoke(mpc, arguments);
            return result instanceof byte[] message ? tap.apply(message) : result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return (Session)
        Proxy.newProxyInstance(
            Session.class.getClassLoader(), new Class<?>[] {Session.class}, handler);
  }

  private static List<String> points(List<byte[]> received) {
    return received.stream()
        .filter(message -> message.length == 32 * IDS / 2)
        .flatMap(
            message ->
                IntStream.range(0, IDS / 2)
                    .mapToObj(i -> HexFormat.of().formatHex(message, 32 * i, 32 * i + 32)))
        .toList();
  }

  private static ObliviousKeyValueStore map(byte[] message) {
    long[] words = new long[message.length / Long.BYTES];
    ByteBuffer.wrap(message).asLongBuffer().get(words);
    return new ObliviousKeyValueStore(PsiParty.WORDS, words);
  }

  private static boolean isOnCurve(BigInteger u) {
    BigInteger square = u.add(A).multiply(u).add(BigInteger.ONE).multiply(u).mod(P);
    return square.modPow(P.shiftRight(1), P).equals(BigInteger.ONE);
  }

  private static List<String> ids(Party owner) {
    return IntStream.range(0, IDS)
        .filter(n -> isIn(n, owner.rank()))
        .mapToObj(JoinPrivacyTest::id)
        .toList();
  }

  private static boolean isIn(int group, int rank) {
    return ((group >> rank) & 1) == 1;
  }

  private static String id(int number) {
    return number + "-PATIENT";
  }
}
