package io.crypten4j.data.internal.pool;

import io.crypten4j.autograd.SecretRandom;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.data.internal.dataset.JointPreprocessing;
import io.crypten4j.data.internal.export.ModelColumns;
import io.crypten4j.data.internal.export.ModelColumns.Input;
import io.crypten4j.data.internal.export.RawColumns;
import io.crypten4j.data.internal.export.RawColumns.Coding;
import io.crypten4j.data.internal.export.RevealedModel;
import io.crypten4j.data.internal.model.Trees;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.pool.PooledSchema.Column;
import io.crypten4j.data.internal.pool.PooledSchema.Values;
import io.crypten4j.data.internal.prepare.Feature;
import io.crypten4j.data.internal.prepare.PreprocessingRules;
import io.crypten4j.data.internal.prepare.Scale;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.text.Notes;
import io.crypten4j.nn.Layer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The fit of owners who pool their rows, which none of them knows. */
public record PooledPreprocessing(
    PooledTables pool, PartyLocal<PooledSchema> schemas, PooledEncoding encoding)
    implements JointPreprocessing {
  @Override
  public Map<String, TablePreprocessing> byParty() {
    return Map.of();
  }

  @Override
  public List<String> classes() {
    return List.copyOf(schema().classes());
  }

  /** For each input, whether it has two values, which 0 parts: a category or an indicator. */
  public boolean[] twoValuedInputs() {
    return schema().twoValuedInputs();
  }

  @Override
  public Tensor pooledFeatures(Party owner, Supplier<CsvTable> table) {
    PartyLocal<Values> values =
        PartyLocal.makeAt(owner, () -> schemas.of(owner).valuesOf(table.get(), Notes::log));
    return encoding.encode(owner, () -> values.of(owner)).inputs();
  }

  @Override
  public void write(String party, Path file) {
    schemas.of(pool.mpc().party(party)).write(file);
  }

  @Override
  public Map<String, Tensor> shares() {
    return encoding.state();
  }

  @Override
  public double revealRmse(Tensor squares, int rows) {
    return Math.sqrt(
        encoding.scales(PooledEncoding.LABEL).orElseThrow().revealInUnits(squares) / rows);
  }

  @Override
  public String disclosure() {
    return "the pool's rounded means and scales";
  }

  /** The categories' frequencies and the damping go into the first layer while it is secret. */
  @Override
  public Revealed reveal(Party recipient, Layer model, Optional<Trees> trees) {
    List<Tensor> secret =
        new ArrayList<>(model.parameters().stream().map(p -> p.get().detach()).toList());
    Tensor weight = secret.get(0).mul(encoding.get(PooledEncoding.GAINS));
    secret.set(1, secret.get(1).sub(weight.matmul(encoding.get(PooledEncoding.OFFSETS))));
    List<SecretCategories> categories = new ArrayList<>();
    secret.set(0, shuffleCategories(weight, categories));
    List<PlainTensor> parameters = new ArrayList<>();
    secret.forEach(tensor -> tensor.revealTo(recipient).ifPresent(parameters::add));
    List<Scale> scales = reveal(encoding, PooledEncoding.SCALES, recipient);
    List<Scale> label = reveal(encoding, PooledEncoding.LABEL, recipient);
    Map<String, ModelColumns> names = new LinkedHashMap<>();
    pool.mpc()
        .parties()
        .forEach(p -> revealNames(p, categories).ifPresent(own -> names.put(p.name(), own)));
    return new Revealed(
        recipient.isSelf()
            ? Optional.of(inTheClear(parameters, scales, label.isEmpty() ? null : label.get(0)))
            : Optional.empty(),
        names);
  }

  /**
   * Gives the weight with each text column's inputs in a secret order, and adds its categories in
   * that order. The commonest first would tell of the other owners' counts.
   */
  private Tensor shuffleCategories(Tensor weight, List<SecretCategories> categories) {
    List<Column> used = schema().columns().stream().filter(column -> column.inputs() > 0).toList();
    List<Tensor> blocks =
        new ArrayList<>(weight.t().split(used.stream().mapToInt(Column::inputs).toArray(), 0));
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

  /** Empty at the other parties, and if there are no such scales. */
  public static List<Scale> reveal(PooledEncoding encoding, String scales, Party recipient) {
    return encoding
        .scales(scales)
        .flatMap(all -> all.revealTo(recipient))
        .orElse(List.of())
        .stream()
        .map(moments -> new Scale(moments.mean(), moments.deviation()))
        .toList();
  }

  private RevealedModel inTheClear(
      List<PlainTensor> parameters, List<Scale> scales, @Nullable Scale label) {
    Iterator<Scale> next = scales.iterator();
    List<Coding> codings = new ArrayList<>();
    LongStream.Builder used = LongStream.builder();
    int input = 0;
    for (Column column : schema().columns()) {
      if (column.numeric() && column.inputs() == 0) {
        codings.add(Coding.UNUSED);
      }
      for (int i = 0; i < column.inputs(); i++, input++) {
        Scale scale = column.numeric() ? next.next() : new Scale(0, 1);
        if (scale.isUsable()) {
          used.add(input);
        }
        codings.add(
            scale.isUsable() ? new Coding(scale.mean(), 1 / scale.deviation()) : Coding.UNUSED);
      }
    }
    parameters.set(
        0,
        Tensor.of(parameters.get(0))
            .indexSelect(1, Tensor.ofLongs(used.build().toArray()))
            .plain());
    return new RevealedModel(parameters, List.of(new RawColumns.Disclosed(codings, label)));
  }

  /** Shows an owner where the categories that it proposed stand among the inputs. */
  private Optional<ModelColumns> revealNames(Party owner, List<SecretCategories> categories) {
    List<Input> inputs = new ArrayList<>();
    int text = 0;
    for (int c = 0; c < schema().columns().size(); c++) {
      Column column = schema().columns().get(c);
      String key = pool.columns().inputs().get(c);
      if (column.numeric() && owner.isSelf()) {
        inputs.add(new Input(pool.tables().of(owner).spelling(key), null));
      } else if (!column.numeric() && column.inputs() > 0) {
        inputs.addAll(revealCategories(owner, key, categories.get(text++)));
      }
    }
    return owner.isSelf()
        ? Optional.of(ModelColumns.of(inputs, schemas.of(owner).classes()))
        : Optional.empty();
  }

  private List<Input> revealCategories(Party owner, String key, SecretCategories categories) {
    PartyLocal<List<String>> proposed =
        PartyLocal.makeAt(
            owner,
            () -> PooledFeatures.proposals(pool.rules(), pool.trainingCategories(owner, key)));
    // Counted from 1, and 0 for a category that this owner did not propose.
    Optional<PlainTensor> proposals =
        Integers.vector(categories.size(), i -> i + 1)
            .matmul(
                categories
                    .encode(owner, categories.size(), () -> proposed.of(owner))
                    .inputs()
                    .to(DType.INT))
            .revealTo(owner);
    if (proposals.isEmpty()) {
      return List.of();
    }
    String column = pool.tables().of(owner).spelling(key);
    List<String> cells = pool.tables().of(owner).text(column).stream().distinct().toList();
    List<String> merged = PooledSchema.categories(pool.rules(), cells);
    return LongStream.of(proposals.get().toLongs())
        .mapToObj(
            number ->
                number == 0
                    ? new Input(column, null, true)
                    : new Input(
                        column,
                        Feature.key(
                            cells.get(merged.indexOf(proposed.of(owner).get((int) number - 1))),
                            false)))
        .toList();
  }

  private PooledSchema schema() {
    return schemas.of(pool.mpc().self());
  }
}
