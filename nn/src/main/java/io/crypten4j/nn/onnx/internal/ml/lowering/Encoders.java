package io.crypten4j.nn.onnx.internal.ml.lowering;

import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.ml.cells.CellDomain;
import io.crypten4j.nn.onnx.internal.ml.cells.TextWords;
import io.crypten4j.nn.onnx.internal.ml.trace.CellSource;
import io.crypten4j.nn.onnx.internal.ml.trace.StepEncoder;
import io.crypten4j.nn.onnx.internal.ml.trace.StepEncoder.Rule;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedArithmetic;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedColumn;
import io.crypten4j.nn.onnx.internal.ml.trace.TracedTable;
import io.crypten4j.nn.onnx.internal.ml.write.GraphDraft;
import io.crypten4j.nn.onnx.internal.ml.write.MlAttributes;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Binarizer, CategoryMapper, LabelEncoder and OneHotEncoder. */
final class Encoders {
  private static final Set<String> OPERATORS =
      Set.of("Binarizer", "CategoryMapper", "LabelEncoder", "OneHotEncoder");

  /** From this version on, a LabelEncoder's key may be NaN. */
  private static final int NAN_KEYS = 4;

  /**
   * One node.
   *
   * @param takes the type that its input is cast to, if any
   * @param rejects gives 1 for an element that makes ONNX Runtime fail
   */
  private record Step(@Nullable ElementType takes, StepEncoder encoder, @Nullable Rule rejects) {}

  /** An encoder's keys or values, as words. */
  private record Entries(ElementType type, long[] words, @Nullable List<String> texts) {
    static Entries of(List<String> texts) {
      return new Entries(
          ElementType.INT64, texts.stream().mapToLong(TextWords::hash).toArray(), texts);
    }

    static Entries of(ElementType type, double... reals) {
      return new Entries(
          type, DoubleStream.of(reals).mapToLong(TracedColumn::word).toArray(), null);
    }

    static Entries of(long... integers) {
      return new Entries(ElementType.INT64, integers, null);
    }
  }

  private final GraphValues values;
  private final GraphDraft draft;
  private final TextValues texts;
  private final long version;

  Encoders(GraphValues values, TextValues texts, long version) {
    this.values = values;
    this.draft = values.draft;
    this.texts = texts;
    this.version = version;
  }

  static boolean handles(NodeProto node) {
    return MlLowering.isClassical(node) && OPERATORS.contains(node.getOpType());
  }

  TracedTable trace(MlAttributes node, TracedTable given) {
    Step step = read(node, given.type());
    TracedTable x =
        step.takes() == null
            ? given
            : Objects.requireNonNull(TracedArithmetic.cast(given, step.takes()));
    if (step.rejects() != null && !x.isConstant()) {
      values.rejections.add(values.linear.total(rejecting(step.rejects(), x).apply(x)));
    }
    return step.encoder().apply(x);
  }

  String write(MlAttributes node) {
    return write(node.node().getInput(0), read(node, ElementType.FLOAT));
  }

  /** The bytes of a value of texts, along a new last dimension. */
  String spell(String name, Set<String> vocabulary) {
    int length = TextValues.words(vocabulary);
    List<Rule> rules = new ArrayList<>();
    for (int i = 0; i < length; i++) {
      Map<Long, Long> words = new LinkedHashMap<>();
      for (String text : vocabulary) {
        words.put(TextWords.hash(text), TextWords.spell(text, length)[i]);
      }
      rules.add(Rule.lookup(words, 0));
    }
    return write(
        name,
        new Step(
            null, new StepEncoder(false, ElementType.INT64, rules, true, vocabulary.size()), null));
  }

  /** Takes the elements of a value of any shape as one column. */
  private String write(String name, Step step) {
    boolean real = step.encoder().realKeys();
    ElementType type = real ? ElementType.DOUBLE : ElementType.INT64;
    String cells = draft.node("Reshape", draft.cast(values.numbers(name), type), draft.setting(-1));
    TracedTable x =
        TracedTable.of(
            new CellSource(cells, real ? CellDomain.DOUBLE : CellDomain.INTEGER, 1, false),
            type,
            Shape.of(1));
    String shape = draft.node("Shape", name);
    if (step.rejects() != null) {
      values.rejections.add(
          draft.node(
              "Reshape", values.linear.integers(rejecting(step.rejects(), x).apply(x)), shape));
    }
    if (step.encoder().addsAxis()) {
      shape =
          draft.nodeWith(
              "axis", 0, "Concat", List.of(shape, draft.setting(step.encoder().rules().size())));
    }
    TracedTable encoded = step.encoder().apply(x);
    values.rejections.addMissing(encoded);
    return draft.node("Reshape", values.written(encoded), shape);
  }

  private static StepEncoder rejecting(Rule rule, TracedTable x) {
    return StepEncoder.of(x.isReal(), ElementType.BOOL, rule);
  }

  private Step read(MlAttributes node, ElementType input) {
    boolean fromText = texts.find(node.node().getInput(0)).isPresent();
    if (node.node().getOpType().equals("Binarizer")) {
      return binarizer(node.real("threshold", 0), input);
    }
    if (node.node().getOpType().equals("OneHotEncoder")) {
      return oneHot(keys(entries(node, "cats"), fromText), node.integer("zeros", 1) == 0);
    }
    Entries keys;
    Entries results;
    if (node.has("cats_strings") || node.has("classes_strings")) {
      Entries names =
          Entries.of(node.texts(node.has("cats_strings") ? "cats_strings" : "classes_strings"));
      Entries numbers =
          Entries.of(
              node.has("cats_strings")
                  ? node.integers("cats_int64s")
                  : LongStream.range(0, names.words().length).toArray());
      keys = fromText ? names : numbers;
      results = fromText ? numbers : names;
    } else {
      keys = entries(node, "keys");
      results = entries(node, "values");
    }
    return mapping(node, keys(keys, fromText), results);
  }

  private static Step binarizer(double threshold, ElementType input) {
    ElementType type = input == ElementType.DOUBLE ? input : ElementType.FLOAT;
    Rule above =
        new Rule(
            new long[] {TracedColumn.word(threshold)},
            word -> TracedColumn.word(TracedColumn.real(word) > threshold ? 1 : 0));
    return new Step(
        type,
        StepEncoder.of(true, type, above),
        new Rule(new long[0], word -> Double.isNaN(TracedColumn.real(word)) ? 1 : 0));
  }

  private static Step oneHot(Entries categories, boolean mustKnow) {
    long[] keys = categories.words();
    List<Rule> rules =
        LongStream.of(keys)
            .mapToObj(key -> Rule.lookup(Map.of(key, TracedColumn.word(1)), TracedColumn.word(0)))
            .toList();
    Map<Long, Long> known = new LinkedHashMap<>();
    LongStream.of(keys).forEach(key -> known.put(key, 0L));
    return new Step(
        ElementType.INT64,
        new StepEncoder(false, ElementType.FLOAT, rules, true, keys.length),
        mustKnow ? Rule.lookup(known, 1) : null);
  }

  private Step mapping(MlAttributes node, Entries keys, Entries results) {
    NodeArguments.requireLength("list of values", results.words().length, keys.words().length);
    boolean real = keys.type().dtype == DType.REAL;
    Map<Long, Long> table = new LinkedHashMap<>();
    for (int i = 0; i < keys.words().length; i++) {
      table.putIfAbsent(keys.words()[i], results.words()[i]);
    }
    if (real && version < NAN_KEYS) {
      table.remove(TracedColumn.word(Double.NaN));
    }
    Entries otherwise = otherwise(node, results);
    NodeArguments.requireLength("default", otherwise.words().length, 1);
    if (results.texts() != null && otherwise.texts() != null) {
      texts.add(
          node.node().getOutput(0),
          TextValues.Vocabulary.of(results.texts())
              .and(TextValues.Vocabulary.of(otherwise.texts())));
    }
    Rule rule = Rule.lookup(table, otherwise.words()[0]);
    return new Step(
        null,
        new StepEncoder(real, results.type(), List.of(rule), false, keys.words().length),
        null);
  }

  private static Entries otherwise(MlAttributes node, Entries results) {
    if (node.has("default_tensor")) {
      Entries given = entries(node, "default");
      if (given.type().dtype != results.type().dtype
          || (given.texts() == null) != (results.texts() == null)) {
        throw new IllegalArgumentException("its default and its values have different types");
      }
      return given;
    }
    if (results.texts() != null) {
      return Entries.of(List.of(node.text("default_string", "_Unused")));
    }
    return results.type().dtype == DType.REAL
        ? Entries.of(results.type(), node.real("default_float", 0))
        : Entries.of(node.integer("default_int64", -1));
  }

  private static Entries keys(Entries keys, boolean fromText) {
    if ((keys.texts() != null) != fromText || keys.words().length == 0) {
      throw new IllegalArgumentException("it has no keys of its input's type");
    }
    long highest = CellDomain.INTEGER.highest();
    if (keys.type().dtype == DType.INT
        && LongStream.of(keys.words()).anyMatch(key -> key <= -highest || key >= highest)) {
      throw new IllegalArgumentException("one of its keys is not smaller than 2^61");
    }
    return keys;
  }

  private static Entries entries(MlAttributes node, String prefix) {
    String tensor = prefix + "_tensor";
    if (node.has(tensor) && node.tensorType(tensor) != TextValues.TYPE) {
      ElementType type = ElementType.of(node.tensorType(tensor));
      return type.dtype == DType.REAL
          ? Entries.of(type, node.reals(tensor))
          : new Entries(type, node.integers(tensor), null);
    }
    List<String> names = node.texts(node.has(tensor) ? tensor : prefix + "_strings");
    double[] reals = node.reals(prefix + "_floats");
    return !names.isEmpty()
        ? Entries.of(names)
        : reals.length > 0
            ? Entries.of(ElementType.FLOAT, reals)
            : Entries.of(node.integers(prefix + "_int64s"));
  }
}
