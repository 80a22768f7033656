package io.crypten4j.test.leaks;

import io.crypten4j.core.Session;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** The keys that some members have between them, gathered while their session runs. */
final class Keyring {
  private final Map<String, CompletableFuture<Set<BigInteger>>> held = new HashMap<>();

  Keyring(Cast cast) {
    cast.parties().forEach(party -> held.put(party, new CompletableFuture<>()));
  }

  /** The keys in these parties' sessions. Every party must call it. */
  Set<BigInteger> heldBy(List<String> parties, Session mpc) {
    held.get(mpc.self().name()).complete(Internals.keys(mpc));
    return parties.stream()
        .flatMap(party -> held.get(party).orTimeout(1, TimeUnit.MINUTES).join().stream())
        .collect(Collectors.toSet());
  }

  /** Every XOR of the keys that a member has sent or received. */
  static Set<BigInteger> seenBy(String member, Recording recording) {
    Set<BigInteger> keys = new HashSet<>(Set.of(BigInteger.ZERO));
    for (Message message : recording.sent()) {
      if (message.isKey() && (message.from().equals(member) || message.to().equals(member))) {
        BigInteger part = new BigInteger(1, message.bytes());
        keys.addAll(keys.stream().map(part::xor).toList());
      }
    }
    return keys;
  }
}
