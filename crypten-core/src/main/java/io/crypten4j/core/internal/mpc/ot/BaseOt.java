package io.crypten4j.core.internal.mpc.ot;

import io.crypten4j.comm.Link;
import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.spi.Sha256;
import io.crypten4j.core.spi.words.random.Prg;
import io.crypten4j.crypto.spi.P256Point;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * 128 oblivious transfers of random keys in each direction, by Chou and Orlandi's method on P-256.
 *
 * @param offered both keys of each transfer that this party sent
 * @param choices this party's random choices, as two words
 * @param chosen the key that it got for each
 */
record BaseOt(List<Prg[]> offered, long[] choices, List<Prg> chosen) {
  static final int COUNT = 128;

  private static final SecureRandom ENTROPY = new SecureRandom();

  static BaseOt run(Link peer) {
    BigInteger secret = P256Point.freshScalar(ENTROPY);
    P256Point ours = P256Point.GENERATOR.times(secret);
    P256Point theirs = exchange(peer, List.of(ours)).get(0);

    long[] choices = {ENTROPY.nextLong(), ENTROPY.nextLong()};
    List<P256Point> requests = new ArrayList<>();
    List<Prg> chosen = new ArrayList<>();
    for (int i = 0; i < COUNT; i++) {
      BigInteger blind = P256Point.freshScalar(ENTROPY);
      P256Point zero = P256Point.GENERATOR.times(blind);
      requests.add(List.of(zero, zero.plus(theirs)).get((int) ((choices[i >>> 6] >>> i) & 1)));
      chosen.add(key(i, theirs, requests.get(i), theirs.times(blind)));
    }

    List<P256Point> asked = exchange(peer, requests);
    P256Point square = ours.times(secret);
    List<Prg[]> offered = new ArrayList<>();
    for (int i = 0; i < COUNT; i++) {
      P256Point product = asked.get(i).times(secret);
      offered.add(
          new Prg[] {
            key(i, ours, asked.get(i), product), key(i, ours, asked.get(i), product.minus(square))
          });
    }
    return new BaseOt(offered, choices, chosen);
  }

  private static List<P256Point> exchange(Link peer, List<P256Point> points) {
    ByteBuffer message = ByteBuffer.allocate(points.size() * P256Point.BYTES);
    points.forEach(point -> message.put(point.encode()));
    peer.send(message.array());
    peer.flush();
    byte[] answer = peer.receive(message.capacity());
    try {
      // Decoding refuses a point that is not on the curve, and P-256 has no small subgroups.
      return IntStream.range(0, points.size())
          .mapToObj(
              i ->
                  P256Point.decode(
                      Arrays.copyOfRange(answer, i * P256Point.BYTES, (i + 1) * P256Point.BYTES)))
          .toList();
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw (PeerException)
          new PeerException(peer.peer(), peer.peer() + " sent a point that is not on the curve")
              .initCause(e);
    }
  }

  private static Prg key(int index, P256Point... transcript) {
    MessageDigest digest = Sha256.start();
    digest.update((byte) index);
    for (P256Point point : transcript) {
      digest.update(point.encode());
    }
    return new Prg(Arrays.copyOf(digest.digest(), Prg.KEY_BYTES));
  }

  @Override
  public String toString() {
    return "BaseOt";
  }
}
