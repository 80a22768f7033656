package io.crypten4j.federated.averaging;

import static io.crypten4j.federated.averaging.SampleWeightedSum.LARGEST_VALUE;
import static io.crypten4j.federated.averaging.SampleWeightedSum.MOST_SAMPLES;

import com.google.protobuf.ByteString;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Shape;
import io.crypten4j.federated.internal.WordShares;
import io.crypten4j.federated.internal.wire.AveragingWeights;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Lays an update out as ring words: a {@link SampleWeightedSum} of weights, and one of metrics. */
final class UpdateCodec {
  /** At 16 bytes each, these still fit a protobuf message. */
  private static final int MOST_WEIGHTS = 130_000_000;

  /** BatchNorm's count of batches, which would tell the sample counts. It is given as 0. */
  private static final Pattern COUNTER = Pattern.compile("(.*\\.)?num_batches_tracked");

  private final SortedMap<String, Shape> shapes;
  private final SortedSet<String> metrics;
  private final int weightCount;

  private UpdateCodec(SortedMap<String, Shape> shapes, List<String> metrics) {
    this.shapes = shapes;
    this.metrics = new TreeSet<>(metrics);
    long count = shapes.values().stream().mapToLong(Shape::numel).sum();
    if (count < 1 || count > MOST_WEIGHTS) {
      throw new IllegalArgumentException(
          "a model must have 1 to 130 million weights, not " + count);
    }
    weightCount = (int) count;
  }

  static UpdateCodec of(Map<String, Tensor> model) {
    SortedMap<String, Shape> shapes = new TreeMap<>();
    model.forEach((name, tensor) -> shapes.put(name, tensor.shape()));
    return new UpdateCodec(shapes, List.of());
  }

  UpdateCodec withMetrics(List<String> names) {
    return new UpdateCodec(shapes, names);
  }

  int words() {
    return weightWords() + SampleWeightedSum.words(metrics.size());
  }

  int weightWords() {
    return SampleWeightedSum.words(weightCount);
  }

  boolean hasMetrics() {
    return !metrics.isEmpty();
  }

  List<String> describe() {
    List<String> lines = new ArrayList<>();
    shapes.forEach(
        (name, shape) -> lines.add("tensor " + name + " " + Arrays.toString(shape.toArray())));
    metrics.forEach(name -> lines.add("metric " + name));
    return lines;
  }

  long[] encode(Update update, int listedClients) {
    long samples = update.samples();
    long allowed = MOST_SAMPLES / listedClients;
    if (samples < 1 || samples > allowed) {
      throw new IllegalArgumentException("the sample count must be from 1 to " + allowed);
    }
    requireNames("metrics", metrics, update.metrics().keySet());
    DoubleBuffer measures = DoubleBuffer.allocate(metrics.size());
    for (String name : metrics) {
      double value = Objects.requireNonNull(update.metrics().get(name));
      if (!inRange(value)) {
        throw outOfRange("the metric " + name);
      }
      measures.put(value);
    }
    long[] words = new long[words()];
    SampleWeightedSum.encode(flatten(update.weights()), samples, words, 0);
    SampleWeightedSum.encode(measures.array(), samples, words, weightWords());
    return words;
  }

  /** The length of a sum of version 1. */
  int narrowWords() {
    return weightCount + metrics.size() + 1;
  }

  /** A sum of version 1, which had high limbs alone and one count, in today's layout. */
  long[] widen(long[] old) {
    long[] words = new long[words()];
    System.arraycopy(old, 0, words, 0, weightCount);
    System.arraycopy(old, weightCount, words, weightWords(), metrics.size());
    words[weightWords() - 1] = old[old.length - 1];
    words[words.length - 1] = old[old.length - 1];
    return words;
  }

  /** The sum of the weights, and that of the metrics if anyone is measured. */
  List<SampleWeightedSum> sums(ByteString words, int participants, int measured) {
    int split = weightWords() * Long.BYTES;
    SampleWeightedSum weights =
        new SampleWeightedSum(WordShares.words(words.substring(0, split)), participants);
    return measured == 0
        ? List.of(weights)
        : List.of(
            weights, new SampleWeightedSum(WordShares.words(words.substring(split)), measured));
  }

  /** Empty if no updates that keep to the limits can have the means that these are shares of. */
  Optional<RoundResult> decode(
      int round, List<String> participants, List<String> measured, List<ByteString> shares) {
    List<String> names = measured.isEmpty() ? List.of() : List.copyOf(metrics);
    long[] words = new long[weightCount + names.size()];
    for (ByteString share : shares) {
      if (share.size() != words.length * Long.BYTES) {
        return Optional.empty();
      }
      WordShares.add(words, share);
    }
    double[] means = new double[words.length];
    Arrays.setAll(means, i -> Math.scalb((double) words[i], -SampleWeightedSum.FRACTIONAL_BITS));
    if (!Arrays.stream(means).allMatch(UpdateCodec::inRange)) {
      return Optional.empty();
    }
    Map<String, Double> named = new LinkedHashMap<>();
    names.forEach(name -> named.put(name, means[weightCount + named.size()]));
    return Optional.of(
        new RoundResult(
            round,
            participants,
            List.copyOf(measured),
            tensors(means),
            Collections.unmodifiableMap(named)));
  }

  AveragingWeights pack(Map<String, Tensor> weights) {
    ByteBuffer bytes = ByteBuffer.allocate(weightCount * Double.BYTES);
    bytes.order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer().put(flatten(weights));
    return AveragingWeights.newBuilder().setValues(ByteString.copyFrom(bytes)).build();
  }

  Map<String, Tensor> unpack(AveragingWeights weights, String sender) {
    if (weights.getValues().size() != weightCount * Double.BYTES) {
      throw new PeerException(sender, sender + " gave weights of another size than the plan's");
    }
    DoubleBuffer doubles =
        weights.getValues().asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer();
    double[] values = new double[weightCount];
    doubles.get(values);
    return tensors(values);
  }

  private Map<String, Tensor> tensors(double[] values) {
    Map<String, Tensor> tensors = new LinkedHashMap<>();
    int at = 0;
    for (Map.Entry<String, Shape> entry : shapes.entrySet()) {
      int end = at + entry.getValue().numel();
      tensors.put(entry.getKey(), Tensor.of(Arrays.copyOfRange(values, at, end), entry.getValue()));
      at = end;
    }
    return Collections.unmodifiableMap(tensors);
  }

  private double[] flatten(Map<String, Tensor> weights) {
    requireNames("weights", shapes.keySet(), weights.keySet());
    DoubleBuffer flat = DoubleBuffer.allocate(weightCount);
    shapes.forEach(
        (name, shape) -> {
          Tensor tensor = Objects.requireNonNull(weights.get(name));
          if (tensor.isSecret() || !tensor.shape().equals(shape)) {
            throw new IllegalArgumentException(name + " must be a plain tensor of shape " + shape);
          }
          double[] values =
              COUNTER.matcher(name).matches()
                  ? new double[shape.numel()]
                  : tensor.plain().toDoubles();
          for (int i = 0; i < values.length; i++) {
            if (!inRange(values[i])) {
              throw outOfRange("element " + i + " of " + name);
            }
          }
          flat.put(values);
        });
    return flat.array();
  }

  private static void requireNames(String kind, Set<String> planned, Set<String> given) {
    if (!planned.equals(given)) {
      throw new IllegalArgumentException(
          "the " + kind + " are " + new TreeSet<>(given) + ", but the plan has " + planned);
    }
  }

  private static boolean inRange(double value) {
    return Math.abs(value) <= LARGEST_VALUE;
  }

  private static IllegalArgumentException outOfRange(String what) {
    return new IllegalArgumentException(
        what + " must be a number from -" + LARGEST_VALUE + " to " + LARGEST_VALUE);
  }
}
