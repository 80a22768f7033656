package io.crypten4j.data.internal.learn;

import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.prepare.PreprocessingRules;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/**
 * What a user says of the learner. Hidden layers mean a perceptron, and a depth means trees.
 *
 * @param name {@code linear}, {@code trees} or {@code mlp}
 * @param seed of a perceptron's initial weights and batches
 */
public record LearnerChoice(
    Optional<String> name,
    Optional<List<Integer>> hidden,
    OptionalInt depth,
    OptionalInt epochs,
    long seed) {
  /** Among the {@link #options}. */
  public static final String KEY = "learner";

  /** The learner of every run that was saved without that key. */
  public static final String MLP = "mlp";

  private static final String HIDDEN = "hidden";
  private static final String LINEAR = "linear";
  private static final String TREES = "trees";
  private static final int DEFAULT_DEPTH = 3;
  private static final int DEFAULT_UNITS = 32;

  /** Refuses choices that contradict each other. */
  public LearnerChoice {
    if (hidden.isPresent() && (depth.isPresent() || !name.orElse(MLP).equals(MLP))) {
      throw new IllegalArgumentException(
          "hidden layers belong to the learner mlp; leave out --hidden, or else --learner and --depth");
    }
    if (depth.isPresent() && !name.orElse(TREES).equals(TREES)) {
      throw new IllegalArgumentException(
          "a depth belongs to the learner trees; leave out --depth or --learner");
    }
  }

  /** Whether saved options name their layers as {@link #options} does. */
  public static boolean canResume(Map<String, String> saved) {
    return saved.getOrDefault(HIDDEN, "0").matches("[0-9]{1,4}(,[0-9]{1,4}){0,7}");
  }

  /**
   * For going on with a run that saved these options. It keeps its learner and that one's layers,
   * unless others are asked for.
   */
  public LearnerChoice resuming(Map<String, String> saved) {
    if (depth.isPresent() || hidden.isPresent()) {
      return this;
    }
    String kept = name.orElse(saved.getOrDefault(KEY, MLP));
    Optional<List<Integer>> layers =
        Optional.ofNullable(saved.get(HIDDEN))
            .filter(sizes -> kept.equals(MLP) && saved.getOrDefault(KEY, MLP).equals(MLP))
            .map(
                sizes ->
                    Arrays.stream(sizes.split(","))
                        .map(Integer::valueOf)
                        .filter(size -> size > 0)
                        .toList());
    return new LearnerChoice(Optional.of(kept), layers, depth, epochs, seed);
  }

  public TabularLearner learner(PreprocessingRules rules) {
    return switch (kind()) {
      case MLP -> new SgdLearner(layers(), epochs, seed, rules != PreprocessingRules.FIRST);
      case TREES -> new TreeLearner(depth.orElse(DEFAULT_DEPTH), epochs);
      case LINEAR -> new LinearLearner(epochs);
      default -> throw new DataException("the saved run has a learner that this release lacks");
    };
  }

  /** Whether the learner needs inputs that are shrunk until gradient descent is stable. */
  public boolean needsDamping() {
    return kind().equals(MLP);
  }

  /** By name, in a fixed order. The parties compare them, and so does a resumed run. */
  public Map<String, String> options() {
    Map<String, String> options = new LinkedHashMap<>();
    options.put(KEY, kind());
    options.put(
        HIDDEN,
        kind().equals(MLP) && !layers().isEmpty()
            ? layers().stream().map(String::valueOf).collect(Collectors.joining(","))
            : "0");
    options.put("depth", String.valueOf(kind().equals(TREES) ? depth.orElse(DEFAULT_DEPTH) : 0));
    options.put("epochs", epochs.isPresent() ? String.valueOf(epochs.getAsInt()) : "default");
    return options;
  }

  private String kind() {
    return name.orElse(hidden.isPresent() ? MLP : TREES);
  }

  private List<Integer> layers() {
    return hidden.orElse(List.of(DEFAULT_UNITS));
  }
}
