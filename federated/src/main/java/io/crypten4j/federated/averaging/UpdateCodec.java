package io.crypten4j.federated.averaging;

import com.google.protobuf.ByteString;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Shape;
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

/**
 * Lays an update out as ring words: the weights and the metrics, each by name and times the sample
 * count, and then that count. Sums stay within 2^14 * 2^32 * 2^16 = 2^62, so none overflows.
 */
final class UpdateCodec {
  private static final int LARGEST_VALUE = 1 << 14;
  private static final long MOST_SAMPLES = 1L << 32;
  private static final double SCALE = 1 << 16;
  private static final int MOST_WEIGHTS = 1 << 27;

  private final SortedMap<String, Shape> shapes;
  private final SortedSet<String> metrics;
  private final int weightCount;

  private UpdateCodec(SortedMap<String, Shape> shapes, List<String> metrics) {
    this.shapes = shapes;
    this.metrics = new TreeSet<>(metrics);
    long count = shapes.values().stream().mapToLong(Shape::numel).sum();
    if (count < 1 || count > MOST_WEIGHTS) {
      throw new IllegalArgumentException("a model must have 1 to 2^27 weights, not " + count);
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
    return weightCount + metrics.size() + 1;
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
    double[] values = Arrays.copyOf(flatten(update.weights()), words() - 1);
    int at = weightCount;
    for (String name : metrics) {
      values[at] = Objects.requireNonNull(update.metrics().get(name));
      if (!inRange(values[at++])) {
        throw outOfRange("the metric " + name);
      }
    }
    long[] words = new long[words()];
    for (int i = 0; i < values.length; i++) {
      words[i] = Math.round(values[i] * (double) samples * SCALE);
    }
    words[values.length] = samples;
    return words;
  }

  /** Empty if no updates that keep to the limits can have this sum. */
  Optional<RoundResult> mean(int round, List<String> participants, long[] sum) {
    long samples = sum[sum.length - 1];
    if (samples < participants.size() || samples > MOST_SAMPLES) {
      return Optional.empty();
    }
    double[] means = new double[sum.length - 1];
    Arrays.setAll(means, i -> (double) sum[i] / SCALE / (double) samples);
    if (!Arrays.stream(means).allMatch(UpdateCodec::inRange)) {
      return Optional.empty();
    }
    Map<String, Double> named = new LinkedHashMap<>();
    int at = weightCount;
    for (String name : metrics) {
      named.put(name, means[at++]);
    }
    return Optional.of(
        new RoundResult(
            round, participants, samples, tensors(means), Collections.unmodifiableMap(named)));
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
          double[] values = tensor.plain().toDoubles();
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
