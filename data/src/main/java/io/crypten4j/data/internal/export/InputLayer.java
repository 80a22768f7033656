package io.crypten4j.data.internal.export;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.data.internal.column.Compression;
import io.crypten4j.nn.spi.OnnxForm.Graph;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;

/** Makes a trained model's inputs of raw columns, as the owners' preprocessing does. */
final class InputLayer {
  private static final int FLOAT = 1;

  private final List<RawInput> raw;
  private final List<Coding> codings;
  private final List<Compression> compressions = new ArrayList<>();

  /** For each of the model's inputs, the raw one behind it. */
  private final Tensor sources;

  /** The raw ones that are compressed. */
  private final Tensor compressed;

  /** For each of the model's inputs, its place among the raw and then the compressed values. */
  private final Tensor places;

  /** By place in a list and raw input. Short lists are filled with zeros, which are not listed. */
  private final Tensor placeholders;

  private final Tensor listed;

  InputLayer(List<RawInput> raw) {
    this.raw = List.copyOf(raw);
    codings = raw.stream().flatMap(input -> input.codings().stream()).toList();
    LongStream.Builder source = LongStream.builder();
    LongStream.Builder squeezed = LongStream.builder();
    LongStream.Builder place = LongStream.builder();
    for (int i = 0; i < raw.size(); i++) {
      for (Coding coding : raw.get(i).codings()) {
        Compression compression = coding.compression();
        source.add(i);
        place.add(compression == null ? i : raw.size() + compressions.size());
        if (compression != null) {
          squeezed.add(i);
          compressions.add(compression);
        }
      }
    }
    sources = Tensor.ofLongs(source.build().toArray());
    compressed = Tensor.ofLongs(squeezed.build().toArray());
    places = Tensor.ofLongs(place.build().toArray());
    placeholders = byPlaceholder(value -> value);
    listed = byPlaceholder(value -> 1);
  }

  /** The number of the trained model's inputs. */
  int width() {
    return codings.size();
  }

  Tensor forward(Tensor x) {
    Tensor hits = x.unsqueeze(-2).eq(placeholders).logicalAnd(listed.gt(0));
    Tensor missing = x.ne(x).logicalOr(hits.any(-2));
    Tensor values = Tensor.where(missing, fills(), x);
    if (!compressions.isEmpty()) {
      values = Tensor.cat(-1, values, compress(values.indexSelect(-1, compressed)));
    }
    Tensor caps = each(codings, Coding::cap);
    Tensor inputs =
        values
            .indexSelect(-1, places)
            .sub(each(codings, Coding::offset))
            .mul(each(codings, Coding::factor))
            .add(each(codings, Coding::base))
            .minimum(caps)
            .maximum(caps.neg());
    return Tensor.where(
        missing.indexSelect(-1, sources), each(codings, Coding::whenMissing), inputs);
  }

  /** No value is squared, so none leaves the range of floats or of fixed point. */
  private Tensor compress(Tensor x) {
    Tensor spread = each(compressions, Compression::spread);
    Tensor distance = x.sub(each(compressions, Compression::centre));
    Tensor size = distance.abs();
    Tensor larger = size.maximum(spread);
    Tensor ratio = size.minimum(spread).div(larger);
    Tensor sum = size.add(larger.mul(ratio.mul(ratio).add(1).sqrt()));
    return sum.log()
        .sub(spread.log())
        .minimum(each(compressions, Compression::limit))
        .mul(distance.sign());
  }

  /** The same as {@link #forward}, as nodes. */
  String write(Graph out, String x) {
    String axis = out.constant("columns.axis", Tensor.ofLongs(1));
    String equal =
        out.node(
            "Equal",
            out.node("Unsqueeze", x, axis),
            out.constant("columns.placeholders", placeholders));
    String hits =
        out.node(
            "Mul",
            out.nodeWith("to", FLOAT, "Cast", equal),
            out.constant("columns.listed", listed));
    String count = out.nodeWith("keepdims", 0, "ReduceSum", hits, axis);
    String missing =
        out.node(
            "Or",
            out.node("IsNaN", x),
            out.node("Greater", count, out.constant("columns.half", Tensor.scalar(0.5))));
    String values = out.node("Where", missing, out.constant("columns.fills", fills()), x);
    if (!compressions.isEmpty()) {
      String chosen = gather(out, values, "compressed", compressed);
      values = out.nodeWith("axis", 1, "Concat", values, compress(out, chosen));
    }
    // Near its centre, an input's distance from it is exact. The base takes what a float drops.
    String centred =
        out.node(
            "Sub",
            gather(out, values, "places", places),
            constant(out, "centres", c -> (float) c.offset()));
    String scaled = out.node("Mul", centred, constant(out, "factors", Coding::factor));
    String inputs =
        out.node(
            "Add",
            scaled,
            constant(out, "bases", c -> c.base() + ((float) c.offset() - c.offset()) * c.factor()));
    String caps = constant(out, "caps", Coding::cap);
    return out.node(
        "Where",
        gather(out, missing, "sources", sources),
        constant(out, "when_missing", Coding::whenMissing),
        out.node("Max", out.node("Min", inputs, caps), out.node("Neg", caps)));
  }

  private String compress(Graph out, String x) {
    Tensor spreads = each(compressions, Compression::spread);
    String spread = out.constant("compression.spreads", spreads);
    String distance =
        out.node(
            "Sub", x, out.constant("compression.centres", each(compressions, Compression::centre)));
    String size = out.node("Abs", distance);
    String larger = out.node("Max", size, spread);
    String ratio = out.node("Div", out.node("Min", size, spread), larger);
    String one = out.constant("compression.one", Tensor.scalar(1));
    String root = out.node("Sqrt", out.node("Add", out.node("Mul", ratio, ratio), one));
    String log = out.node("Log", out.node("Add", size, out.node("Mul", larger, root)));
    String asinh = out.node("Sub", log, out.constant("compression.log_spreads", spreads.log()));
    String limits = out.constant("compression.limits", each(compressions, Compression::limit));
    return out.node("Mul", out.node("Min", asinh, limits), out.node("Sign", distance));
  }

  /** Whatever stands in for a missing cell is replaced later, but must not overflow until then. */
  private Tensor fills() {
    return each(raw, input -> input.codings().isEmpty() ? 0 : input.codings().get(0).offset());
  }

  private Tensor byPlaceholder(DoubleUnaryOperator entry) {
    int most = raw.stream().mapToInt(input -> input.placeholders().size()).reduce(1, Math::max);
    List<Tensor> rows = new ArrayList<>();
    for (int i = 0; i < most; i++) {
      int place = i;
      rows.add(
          each(
              raw,
              input ->
                  place < input.placeholders().size()
                      ? entry.applyAsDouble(input.placeholders().get(place))
                      : 0));
    }
    return Tensor.stack(0, rows);
  }

  private String constant(Graph out, String name, ToDoubleFunction<Coding> value) {
    return out.constant("columns." + name, each(codings, value));
  }

  private static String gather(Graph out, String x, String name, Tensor indices) {
    return out.nodeWith("axis", 1, "Gather", x, out.constant("columns." + name, indices));
  }

  private static <T> Tensor each(List<T> items, ToDoubleFunction<T> value) {
    return Tensor.of(items.stream().mapToDouble(value).toArray());
  }
}
