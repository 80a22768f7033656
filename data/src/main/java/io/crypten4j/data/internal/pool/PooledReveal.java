package io.crypten4j.data.internal.pool;

import io.crypten4j.autograd.SecretRandom;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.data.internal.dataset.JointPreprocessing.Revealed;
import io.crypten4j.data.internal.export.Coding;
import io.crypten4j.data.internal.export.ModelColumns;
import io.crypten4j.data.internal.export.ModelColumns.Input;
import io.crypten4j.data.internal.export.RawColumns;
import io.crypten4j.data.internal.export.RawInput;
import io.crypten4j.data.internal.export.RevealedModel;
import io.crypten4j.data.internal.export.RevealedModel.Weights;
import io.crypten4j.data.internal.model.Trees;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.pool.PooledSchema.Column;
import io.crypten4j.data.internal.prepare.Feature;
import io.crypten4j.data.internal.prepare.PreprocessingRules;
import io.crypten4j.data.internal.prepare.Scale;
import io.crypten4j.data.internal.text.Text;
import io.crypten4j.nn.Layer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** Reveals a pool's model, without the frequencies of its categories or its damping. */
final class PooledReveal {
  private final PooledTables pool;
  private final PartyLocal<PooledSchema> schemas;
  private final PooledSchema schema;
  private final PooledEncoding encoding;

  /** Each text column's, in the order of the revealed model. */
  private final List<SecretCategories> categories = new ArrayList<>();

  PooledReveal(PooledTables pool, PartyLocal<PooledSchema> schemas, PooledEncoding encoding) {
    this.pool = pool;
    this.schemas = schemas;
    this.schema = schemas.of(pool.mpc().self());
    this.encoding = encoding;
  }

  /** The offsets and gains go into the first layer and the thresholds while those are secret. */
  Revealed to(Party recipient, Layer model, Optional<Trees> trees) {
    List<Tensor> layers =
        new ArrayList<>(model.parameters().stream().map(p -> p.get().detach()).toList());
    Tensor weight = layers.get(0).mul(encoding.get(PooledEncoding.GAINS));
    layers.set(1, layers.get(1).sub(weight.matmul(encoding.get(PooledEncoding.OFFSETS))));
    Tensor numbers = Integers.vector(schema.width(), i -> i).to(DType.REAL);
    Tensor shuffled = shuffleCategories(Tensor.cat(0, numbers.unsqueeze(0), weight));
    layers.set(0, shuffled.narrow(0, 1, weight.size(0)));
    Optional<Weights> weights =
        Weights.revealTo(
            recipient, layers, trees.map(all -> onRawInputs(all, shuffled.select(0, 0))));
    List<Scale> scales = PooledPreprocessing.reveal(encoding, PooledEncoding.SCALES, recipient);
    List<Scale> label = PooledPreprocessing.reveal(encoding, PooledEncoding.LABEL, recipient);
    List<List<Coding>> derived =
        encoding.derived().map(inputs -> inputs.revealTo(recipient)).orElse(List.of());
    Map<String, ModelColumns> names = new LinkedHashMap<>();
    pool.mpc().parties().forEach(p -> revealNames(p).ifPresent(own -> names.put(p.name(), own)));
    return new Revealed(
        weights.map(
            plain -> {
              List<RawInput> inputs = rawInputs(schemas.of(recipient), scales, derived);
              return new RevealedModel(
                  plain,
                  List.of(new RawColumns.Disclosed(inputs, label.isEmpty() ? null : label.get(0))));
            }),
        names);
  }

  /**
   * Puts each text column's inputs in a secret order, and keeps its categories in that order. The
   * commonest first would tell of the other owners' counts.
   */
  private Tensor shuffleCategories(Tensor byInput) {
    List<Column> used = schema.columns().stream().filter(column -> column.inputs() > 0).toList();
    List<Tensor> blocks =
        new ArrayList<>(byInput.t().split(used.stream().mapToInt(Column::inputs).toArray(), 0));
    for (int i = 0; i < used.size(); i++) {
      if (!used.get(i).numeric()) {
        List<Tensor> both = List.of(blocks.get(i), encoding.categories(categories.size()).tags());
        if (pool.rules() != PreprocessingRules.FIRST) {
          both = SecretRandom.of(pool.mpc()).shuffle(both);
        }
        blocks.set(i, both.get(0));
        categories.add(new SecretCategories(both.get(1)));
      }
    }
    return Tensor.cat(0, blocks).t();
  }

  /**
   * A node that does not split keeps input 0: its new place would mark a commonest category.
   *
   * @param order for each input of the revealed model, its number in the training
   */
  private Trees onRawInputs(Trees trees, Tensor order) {
    boolean[] twoValued = schema.twoValuedInputs();
    Tensor inputs = trees.inputs().to(DType.INT);
    Tensor tested = inputs.oneHot(twoValued.length);
    Tensor isTwoValued =
        tested.logicalAnd(Tensor.of(PlainTensor.of(twoValued, Shape.of(twoValued.length)))).any(-1);
    // An indicator that never marks is never below 0, though its raw 0 is below a half.
    Tensor parts =
        isTwoValued
            .logicalNot()
            .logicalOr(tested.logicalAnd(encoding.get(PooledEncoding.OFFSETS).gt(0)).any(-1));
    Tensor splits = trees.thresholds().gt(Trees.NEVER).logicalAnd(parts);
    // All inputs are damped alike, and numbers have no offset.
    Tensor damping = encoding.get(PooledEncoding.GAINS).div(schema.factors()).select(0, 0);
    Tensor raw = Tensor.where(isTwoValued, Tensor.scalar(0.5), trees.thresholds().div(damping));
    return new Trees(
        inputs
            .unsqueeze(-1)
            .eq(order.to(DType.INT))
            .to(DType.INT)
            .matmul(Integers.vector(twoValued.length, i -> i))
            .keep(splits),
        Tensor.where(splits, raw, Tensor.scalar(Trees.NEVER)),
        trees.leaves());
  }

  /** With the recipient's own placeholders, as in its predictions. */
  private static List<RawInput> rawInputs(
      PooledSchema own, List<Scale> scales, List<List<Coding>> derived) {
    RawInput category =
        new RawInput(List.of(), List.of(Coding.standardised(null, new Scale(0, 1))));
    List<RawInput> inputs = new ArrayList<>();
    int number = 0;
    for (Column column : own.columns()) {
      if (!column.numeric()) {
        inputs.addAll(Collections.nCopies(column.inputs(), category));
      } else if (column.inputs() == 0) {
        inputs.add(RawInput.UNUSED);
      } else {
        List<Coding> codings =
            new ArrayList<>(List.of(Coding.standardised(null, scales.get(number))));
        codings.addAll(derived.isEmpty() ? List.of() : derived.get(number));
        inputs.add(new RawInput(column.howRead().placeholders(), codings));
        number++;
      }
    }
    return inputs;
  }

  /** Shows an owner where the categories that it proposed stand among the inputs. */
  private Optional<ModelColumns> revealNames(Party owner) {
    List<Input> inputs = new ArrayList<>();
    int text = 0;
    for (Column column : schema.columns()) {
      String key = Text.columnKey(column.column());
      if (column.numeric() && owner.isSelf()) {
        inputs.add(new Input(pool.tables().of(owner).spelling(key), null));
      } else if (!column.numeric() && column.inputs() > 0) {
        inputs.addAll(revealCategories(owner, key, column.codes(), categories.get(text++)));
      }
    }
    return owner.isSelf()
        ? Optional.of(ModelColumns.of(inputs, schemas.of(owner).classes()))
        : Optional.empty();
  }

  private List<Input> revealCategories(
      Party owner, String key, boolean codes, SecretCategories kept) {
    PartyLocal<List<String>> proposed =
        PartyLocal.makeAt(
            owner,
            () -> PooledFeatures.proposals(pool.rules(), pool.trainingCategories(owner, key)));
    // Counted from 1, and 0 for a category that this owner did not propose.
    Optional<PlainTensor> proposals =
        Purpose.of(
            "which of the model's categories the recipient proposed",
            () ->
                Integers.vector(kept.size(), i -> i + 1)
                    .matmul(
                        kept.encode(owner, kept.size(), () -> proposed.of(owner))
                            .inputs()
                            .to(DType.INT))
                    .revealTo(owner));
    if (proposals.isEmpty()) {
      return List.of();
    }
    String column = pool.tables().of(owner).spelling(key);
    List<String> cells = pool.tables().of(owner).text(column).stream().distinct().toList();
    List<String> merged = PooledSchema.categories(pool.rules(), cells, codes);
    List<String> names =
        proposed.of(owner).stream()
            .map(name -> Feature.key(cells.get(merged.indexOf(name)), codes))
            .toList();
    return LongStream.of(proposals.get().toLongs())
        .mapToObj(
            n -> n == 0 ? new Input(column, null, true) : new Input(column, names.get((int) n - 1)))
        .toList();
  }
}
