package io.crypten4j.benchmarks;

import io.crypten4j.cli.spi.ClusterOptions;
import io.crypten4j.cli.spi.Commands;
import io.crypten4j.cli.spi.LocalMembers;
import io.crypten4j.cli.spi.PartyRun;
import io.crypten4j.cli.spi.ProtocolOptions;
import io.crypten4j.core.Cost;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.stock.Stock;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * {@code crypten bench}: each workload in fresh processes, joined by TLS, with default settings.
 */
@Command(
    name = "crypten bench",
    description = "Times workloads, and prints one JSON line for each.")
public final class Bench implements Callable<Integer> {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Option(
      names = "--rtt-ms",
      paramLabel = "N",
      description = "Give every link this round-trip time.")
  double rttMillis;

  @Option(
      names = "--mbit",
      paramLabel = "N",
      description = "Limit every link to this many megabits a second.")
  double megabits;

  @Option(
      names = "--parties",
      paramLabel = "N",
      description = "The number of parties (default: 2, or 3 under three-party).")
  @Nullable Integer partyCount;

  @Option(
      names = "--times",
      paramLabel = "N",
      description = "Multiply each workload's size or batch by this.")
  int times = 1;

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      description = "The longest to wait for the JIT to go quiet (default: ${DEFAULT-VALUE}).")
  int warmUpSeconds = 20;

  @Option(
      names = "--stock-mb",
      paramLabel = "N",
      description =
          "Keep up to so many MB of the dealer's material in stock, and refill it between runs, off the clock.")
  int stockMegabytes;

  @Mixin ProtocolOptions chosenProtocol = new ProtocolOptions();

  @Option(
      names = "--same-processes",
      description =
          "Run all workloads in one session. It is quicker, but only the first starts cold.")
  boolean sameProcesses;

  @Parameters(
      paramLabel = "WORKLOAD",
      description = "The workloads to run (default: all but gpt2-token).")
  List<String> names = new ArrayList<>();

  @Mixin ClusterOptions member = new ClusterOptions();

  /** Runs the command, and exits with its status. */
  public static void main(String[] args) {
    System.exit(Commands.execute(new Bench(), args));
  }

  @Override
  public Integer call() {
    Set<String> known = Workloads.all().keySet();
    for (String name : names) {
      if (!known.contains(name) && !name.equals(TokenBenchmark.NAME)) {
        throw new IllegalArgumentException(
            "there is no workload '"
                + name
                + "'; the workloads are "
                + String.join(", ", known)
                + " and "
                + TokenBenchmark.NAME);
      }
    }
    int parties = Objects.requireNonNullElse(partyCount, chosenProtocol.usualParties());
    if (parties < 2 || parties > 32 || times < 1 || times > 100) {
      throw new IllegalArgumentException(
          "--parties is "
              + parties
              + " and --times is "
              + times
              + "; expected 2 to 32, and 1 to 100");
    }
    Settings settings =
        chosenProtocol.settings().withNetwork(member.network().withShaping(rttMillis, megabits));
    List<String> partyNames = IntStream.range(0, parties).mapToObj(rank -> "party" + rank).toList();
    List<String> chosen = List.copyOf(names.isEmpty() ? known : names);
    if (member.isMember()) {
      runAsMember(chosen, settings);
    } else if (chosenProtocol.protocol() == Protocol.SIMULATE) {
      Session.local(partyNames, settings, mpc -> chosen.forEach(name -> measure(mpc, name)));
    } else {
      for (List<String> group :
          sameProcesses ? List.of(chosen) : chosen.stream().map(List::of).toList()) {
        int status =
            LocalMembers.run(
                chosenProtocol.localCluster(partyNames), Bench.class, who -> arguments(group));
        if (status != 0) {
          return status;
        }
      }
    }
    return 0;
  }

  private List<String> arguments(List<String> workloads) {
    List<String> arguments = new ArrayList<>(workloads);
    arguments.addAll(List.of("--rtt-ms=" + rttMillis, "--mbit=" + megabits, "--times=" + times));
    arguments.addAll(List.of("--warm-up=" + warmUpSeconds, "--stock-mb=" + stockMegabytes));
    arguments.addAll(member.forwarded());
    arguments.addAll(chosenProtocol.forwarded());
    return arguments;
  }

  private void runAsMember(List<String> workloads, Settings settings) {
    if (!member.cluster().parties().contains(member.name())) {
      member.dealOneJob(settings);
      return;
    }
    new PartyRun(member, settings).run(mpc -> workloads.forEach(name -> measure(mpc, name)));
  }

  private void measure(Session mpc, String name) {
    if (name.equals(TokenBenchmark.NAME)) {
      TokenBenchmark.measure(mpc)
          .ifPresent(
              result ->
                  print(
                      name,
                      seconds(result.token()),
                      seconds(result.first()),
                      result.token(),
                      error(result.maxError())));
      return;
    }
    Workload workload = Objects.requireNonNull(Workloads.all().get(name)).apply(times);
    Measurement.Result result =
        new Measurement(mpc, workload, Stock.of(mpc, stockMegabytes * 1_000_000L))
            .measure(warmUpSeconds);
    if (!mpc.party(0).isSelf()) {
      return;
    }
    Accuracy accuracy = result.accuracy();
    Optional<String> fault = accuracy.fault(workload);
    if (fault.isPresent()) {
      throw new IllegalStateException(name + " is wrong: " + fault.get());
    }
    String gradients =
        workload.training()
            ? String.format(Locale.ROOT, ", \"gradient_error\": %.2e", accuracy.gradientError())
            : "";
    print(
        name,
        result.seconds(),
        result.firstSeconds(),
        result.cost(),
        error(accuracy.maxError()) + gradients);
  }

  private static String error(double largest) {
    return String.format(Locale.ROOT, "\"max_error\": %.2e", largest);
  }

  private static double seconds(Cost cost) {
    return (double) cost.elapsed().toNanos() / 1e9;
  }

  private void print(String name, double seconds, double firstSeconds, Cost cost, String more) {
    System.out.printf(
        Locale.ROOT,
        "{\"workload\": \"%s\", \"system\": \"crypten4j-%s\", \"seconds\": %.5f, \"first_seconds\": %.4f, \"rounds\": %d,"
            + " \"bytes\": %d, \"dealer_bytes\": %d, %s}%n",
        name,
        chosenProtocol.protocol(),
        seconds,
        firstSeconds,
        cost.rounds(),
        cost.bytes(),
        cost.dealerBytes(),
        more);
  }
}
