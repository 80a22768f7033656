package io.crypten4j.federated.averaging;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.federated.Roster;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the coordinator, the aggregators and the participants agree on. All of it but the timing is
 * in the {@link #job} text that the servers attest, so nobody works with a server that has another.
 */
public final class Plan {
  private static final int ENVELOPE_BYTES = 1 << 16;
  private static final int BYTES_PER_LISTED_CLIENT = 256;

  private final String name;
  private final String coordinator;
  private final List<String> aggregators;
  private final int minimum;
  private final double fraction;
  private final int rounds;
  private final int epochs;
  private final Timing timing;
  private final UpdateCodec codec;

  private Plan(Builder builder) {
    name = builder.name;
    coordinator = builder.coordinator;
    aggregators = builder.aggregators;
    minimum = builder.minimum;
    fraction = builder.fraction;
    rounds = builder.rounds;
    epochs = builder.epochs;
    timing = builder.timing;
    codec = new UpdateCodec(builder.model, builder.metrics);
    require(
        aggregators.size() >= 2 && Set.copyOf(aggregators).size() == aggregators.size(),
        "a plan needs two or more different aggregators, not " + aggregators);
    require(!aggregators.contains(coordinator), coordinator + " cannot have both roles");
    require(minimum >= 2, "the minimum of participants must be 2 or more, not " + minimum);
    require(fraction > 0 && fraction <= 1, "the fraction must be in (0, 1], not " + fraction);
    require(
        rounds >= 1 && epochs >= 1 && (long) rounds * epochs < Integer.MAX_VALUE,
        "cannot run " + rounds + " rounds of " + epochs + " epochs");
    require(
        lines().stream().allMatch(line -> line.chars().noneMatch(Character::isISOControl)),
        "no name in a plan may hold a control character");
  }

  /**
   * Starts a plan.
   *
   * @param name tells this job from every other that the same servers run
   * @param model a model's {@code state()}, of which only the names and shapes count
   */
  public static Builder builder(String name, Map<String, Tensor> model) {
    return new Builder(name, model);
  }

  /** The text whose hash the servers sign. */
  public String job() {
    return String.join("\n", lines()) + "\n";
  }

  private List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add("federated averaging 1");
    lines.add("name " + name);
    lines.add("coordinator " + coordinator);
    aggregators.forEach(aggregator -> lines.add("aggregator " + aggregator));
    lines.add("minimum " + minimum);
    lines.add("fraction " + decimalFraction().toPlainString());
    lines.add("rounds " + rounds);
    lines.add("epochs " + epochs);
    lines.addAll(codec.describe());
    return lines;
  }

  // In decimal, so that 0.07 of 100 is 7, and the text is the same on every JDK.
  private BigDecimal decimalFraction() {
    return new BigDecimal(fraction).setScale(9, RoundingMode.HALF_EVEN).stripTrailingZeros();
  }

  int toSelect(int present) {
    BigDecimal part = decimalFraction().multiply(BigDecimal.valueOf(present));
    return Math.max(minimum, part.setScale(0, RoundingMode.CEILING).intValue());
  }

  void requireFits(Roster roster) {
    List<String> named = new ArrayList<>(aggregators);
    named.add(coordinator);
    for (String server : named) {
      require(
          roster.servers().contains(server),
          server + " is not among the roster's servers, " + roster.servers());
    }
    require(
        roster.clients().size() >= minimum,
        "the roster lists " + roster.clients().size() + " clients, but the minimum is " + minimum);
  }

  int messageBytes(Roster roster) {
    return codec.words() * Long.BYTES
        + ENVELOPE_BYTES
        + BYTES_PER_LISTED_CLIENT * roster.clients().size();
  }

  String coordinator() {
    return coordinator;
  }

  List<String> aggregators() {
    return aggregators;
  }

  int minimum() {
    return minimum;
  }

  int rounds() {
    return rounds;
  }

  int epochs() {
    return epochs;
  }

  Timing timing() {
    return timing;
  }

  UpdateCodec codec() {
    return codec;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  /** Gathers a plan. The servers must be given; all else has a default. */
  public static final class Builder {
    private final String name;
    private final Map<String, Tensor> model;
    private String coordinator = "";
    private List<String> aggregators = List.of();
    private List<String> metrics = List.of();
    private int minimum = 3;
    private double fraction = 1;
    private int rounds = 1;
    private int epochs = 1;
    private Timing timing = Timing.DEFAULT;

    private Builder(String name, Map<String, Tensor> model) {
      this.name = name;
      this.model = Map.copyOf(model);
    }

    /** Servers of the roster. Updates are private unless all the aggregators collude. */
    public Builder servers(String coordinator, List<String> aggregators) {
      this.coordinator = coordinator;
      this.aggregators = List.copyOf(aggregators);
      return this;
    }

    /** The fewest participants whose mean may be revealed; 3 by default. */
    public Builder minimum(int participants) {
      minimum = participants;
      return this;
    }

    /** The part of those present that a round selects, if above the minimum; all by default. */
    public Builder fraction(double fraction) {
      this.fraction = fraction;
      return this;
    }

    /** The number of rounds; 1 by default. */
    public Builder rounds(int rounds) {
      this.rounds = rounds;
      return this;
    }

    /** The local epochs of a round; 1 by default. */
    public Builder epochs(int epochs) {
      this.epochs = epochs;
      return this;
    }

    /**
     * The metrics that every update gives, and which are averaged like weights; none by default.
     */
    public Builder metrics(String... names) {
      metrics = List.of(names);
      return this;
    }

    /** How long to wait; {@link Timing#DEFAULT} by default. */
    public Builder timing(Timing timing) {
      this.timing = timing;
      return this;
    }

    /** Checks the plan, and throws an {@link IllegalArgumentException} that names any fault. */
    public Plan build() {
      return new Plan(this);
    }
  }
}
