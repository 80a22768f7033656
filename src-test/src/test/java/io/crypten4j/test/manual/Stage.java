package io.crypten4j.test.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** What the fixtures of the manual's pages have in common. */
public final class Stage {
  public static final List<String> PARTIES = List.of("clinic", "lab");

  private Stage() {}

  /** Runs a program at the clinic and at the lab. */
  public static void jointly(ThrowingConsumer<Session> program) {
    Session.local(PARTIES, mpc -> unchecked(() -> program.accept(mpc)));
  }

  /** Runs each member on its own thread until all have ended, or one has failed. */
  public static void together(Executable... members) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      CompletionService<Boolean> ended = new ExecutorCompletionService<>(threads);
      List<Future<Boolean>> running = new ArrayList<>();
      for (Executable member : members) {
        running.add(ended.submit(() -> unchecked(member), true));
      }
      while (!running.isEmpty()) {
        Future<Boolean> next = ended.take();
        next.get();
        running.remove(next);
      }
    } finally {
      threads.shutdownNow();
    }
  }

  /** Serves one job as the cluster's dealer. */
  public static void deal(Cluster cluster, MemberKey key) {
    try (Dealer dealer = Dealer.listen(cluster, key, Settings.defaults())) {
      dealer.serveOne();
    }
  }

  /** Puts the cluster file and the keys in the working folder, in place of another page's. */
  public static void writeHere(LoopbackCluster members) throws IOException {
    for (String file : List.of("cluster.conf", "clinic.key", "lab.key", "dealer.key")) {
      Files.deleteIfExists(Path.of(file));
    }
    members.writeTo(Path.of("").toAbsolutePath());
  }

  public static void assertClose(PlainTensor found, Tensor expected) {
    assertThat(found.toDoubles()).containsExactly(expected.plain().toDoubles(), within(1e-3));
  }

  /** Normal values, which are the same in every run. */
  public static PlainTensor noise(int... sizes) {
    Shape shape = Shape.of(sizes);
    Random random = new Random(shape.numel());
    return PlainTensor.of(
        DoubleStream.generate(random::nextGaussian).limit(shape.numel()).toArray(), shape);
  }

  /** What a program writes to standard output. */
  public static String printedBy(Executable program) {
    PrintStream out = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
    try {
      unchecked(program);
    } finally {
      System.setOut(out);
    }
    return printed.toString(StandardCharsets.UTF_8);
  }

  private static void unchecked(Executable code) {
    try {
      code.execute();
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
