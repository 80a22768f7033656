package io.crypten4j.test.failures;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Job;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.TlsNetwork;
import io.crypten4j.core.Cost;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A cluster whose members are threads, and whose public addresses a test may change. */
final class Site {
  static final List<String> PARTIES = List.of("bank", "shop");

  /** What a secret computation gave at one party. */
  record Outcome(List<Long> values, long rounds, long bytes, long dealerBytes) {}

  private final LoopbackCluster local = LoopbackCluster.create(PARTIES, "dealer");
  private final Map<String, Member> cards = new LinkedHashMap<>();
  private final Map<String, NetworkOptions> options = new HashMap<>();

  Site() {
    for (Member member : local.cluster().members()) {
      cards.put(member.name(), member);
      options.put(
          member.name(),
          NetworkOptions.defaults()
              .withSilenceTimeout(Duration.ofMinutes(2))
              .withGrace(Duration.ZERO)
              .withListenAddress(member.address()));
    }
  }

  /** Changes these members' cards. They listen where they did. */
  Site publish(UnaryOperator<Member> change, String... names) {
    List.of(names).forEach(name -> cards.put(name, change.apply(cards.get(name))));
    return this;
  }

  Site outboundOnly(String name) {
    options.put(name, NetworkOptions.defaults().withGrace(Duration.ZERO));
    return publish(card -> Member.outboundOnly(name, card.isDealer(), card.certificate()), name);
  }

  Site set(String name, UnaryOperator<NetworkOptions> change) {
    options.put(name, change.apply(options.get(name)));
    return this;
  }

  CompletableFuture<Communicator> join(String name, String job) {
    return start(
        () ->
            TlsNetwork.connect(
                cluster(), local.key(name), Job.of(job, PARTIES), options.get(name)));
  }

  /** Connects the two parties, without the dealer. */
  List<Communicator> pair(String job) {
    return all(PARTIES.stream().map(name -> join(name, job)));
  }

  Dealer dealer() {
    return Dealer.listen(cluster(), local.key("dealer"), settings("dealer"));
  }

  /** Runs a job in which products, comparisons and reveals follow each other. */
  List<Outcome> compute(Dealer dealer, int steps) {
    var dealing = CompletableFuture.runAsync(dealer::serveOne, Site::inThread);
    List<Outcome> outcomes = all(PARTIES.stream().map(name -> start(() -> compute(name, steps))));
    dealing.join();
    return outcomes;
  }

  List<Outcome> compute(int steps) {
    try (Dealer dealer = dealer()) {
      return compute(dealer, steps);
    }
  }

  /** Each member sends seeded words to the other, and checks what it gets. */
  static void exchange(List<Communicator> pair, int... lengths) {
    atEach(
        pair,
        me -> {
          String peer = PARTIES.get(1 - PARTIES.indexOf(me.name()));
          for (int length : lengths) {
            me.send(peer, words(me.name(), length));
            assertArrayEquals(words(peer, length), me.receive(peer, length));
          }
        });
  }

  static long[] words(String sender, int length) {
    return new SplittableRandom(sender.hashCode() + length).longs(length).toArray();
  }

  static <T> void atEach(List<T> items, Consumer<T> work) {
    all(
        items.stream()
            .map(item -> CompletableFuture.runAsync(() -> work.accept(item), Site::inThread)));
  }

  static <T> CompletableFuture<T> start(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, Site::inThread);
  }

  private Outcome compute(String name, int steps) {
    try (Session mpc = Session.connect(cluster(), local.key(name), "job", settings(name))) {
      Tensor x = input(mpc, "bank");
      Tensor y = input(mpc, "shop");
      List<Long> values = new ArrayList<>();
      for (int step = 0; step < steps; step++) {
        Arrays.stream(x.add(step).mul(y).relu().shared().reveal().toLongs()).forEach(values::add);
      }
      Cost cost = mpc.cost();
      return new Outcome(values, cost.rounds(), cost.bytes(), cost.dealerBytes());
    }
  }

  /** What {@link #compute} must reveal. */
  static List<Long> expected(int steps) {
    long[] x = numbers("bank");
    long[] y = numbers("shop");
    return IntStream.range(0, steps * x.length)
        .mapToObj(i -> Math.max(0, (x[i % x.length] + i / x.length) * y[i % x.length]))
        .toList();
  }

  private static Tensor input(Session mpc, String owner) {
    return Tensor.secret(mpc.party(owner), () -> PlainTensor.ofLongs(numbers(owner)));
  }

  private static long[] numbers(String owner) {
    return Arrays.stream(words(owner, 500)).map(word -> word % 1000).toArray();
  }

  private Settings settings(String name) {
    return Settings.defaults().withNetwork(options.get(name));
  }

  private Cluster cluster() {
    return Cluster.of(List.copyOf(cards.values()));
  }

  private static <T> List<T> all(Stream<CompletableFuture<T>> started) {
    return started.toList().stream().map(CompletableFuture::join).toList();
  }

  private static void inThread(Runnable work) {
    Sockets.inBackground(work::run);
  }
}
