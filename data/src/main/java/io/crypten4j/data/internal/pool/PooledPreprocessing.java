package io.crypten4j.data.internal.pool;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.data.internal.dataset.JointPreprocessing;
import io.crypten4j.data.internal.model.Trees;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.pool.PooledSchema.Values;
import io.crypten4j.data.internal.prepare.Scale;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.internal.text.Notes;
import io.crypten4j.nn.Layer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The fit of owners who pool their rows, which none of them knows. */
public record PooledPreprocessing(
    PooledTables pool, PartyLocal<PooledSchema> schemas, PooledEncoding encoding)
    implements JointPreprocessing {
  private static final int LEAST_LABELS_OF_OTHERS = 10;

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
  public boolean leavesFewLabels() {
    int most =
        pool.mpc().parties().stream()
            .mapToInt(party -> pool.rows(party) - pool.training(party).length)
            .max()
            .orElseThrow();
    return pool.split().heldOut().length - most < LEAST_LABELS_OF_OTHERS;
  }

  @Override
  public String disclosure() {
    return "the pool's rounded means and scales";
  }

  @Override
  public Revealed reveal(Party recipient, Layer model, Optional<Trees> trees) {
    return new PooledReveal(pool, schemas, encoding).to(recipient, model, trees);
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

  private PooledSchema schema() {
    return schemas.of(pool.mpc().self());
  }
}
