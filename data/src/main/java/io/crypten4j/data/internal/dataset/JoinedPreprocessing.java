package io.crypten4j.data.internal.dataset;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.Announced;
import io.crypten4j.data.internal.export.RawColumns;
import io.crypten4j.data.internal.export.RevealedModel;
import io.crypten4j.data.internal.model.Trees;
import io.crypten4j.data.internal.parties.PartyLocal;
import io.crypten4j.data.internal.parties.PrivateMessage;
import io.crypten4j.data.internal.prepare.EncodedTable;
import io.crypten4j.data.internal.prepare.Label;
import io.crypten4j.data.internal.prepare.TablePreprocessing;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.nn.Layer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The fit of owners with different columns, each of whom knows its own. */
record JoinedPreprocessing(PartyLocal<EncodedTable> encodedTables, Party labelOwner)
    implements JointPreprocessing {
  private static final MathContext RMSE_DIGITS = new MathContext(4);

  @Override
  public Map<String, TablePreprocessing> byParty() {
    return byName(EncodedTable::preprocessing);
  }

  @Override
  public List<String> classes() {
    return labelOwner.isSelf() ? encodedTables.of(labelOwner).preprocessing().classes() : List.of();
  }

  @Override
  public Tensor pooledFeatures(Party owner, Supplier<CsvTable> table) {
    throw new IllegalStateException(
        "the owners have different columns; each encodes its own with its preprocessing");
  }

  @Override
  public void write(String party, Path file) {
    encodedTables.of(labelOwner.session().party(party)).preprocessing().write(file);
  }

  @Override
  public Map<String, Tensor> shares() {
    return Map.of();
  }

  @Override
  public boolean leavesFewLabels() {
    return false;
  }

  @Override
  public String disclosure() {
    return "the other owners' means and scales, and their placeholders";
  }

  /** Whoever saw the error both standardised and in its units would learn the label's scale. */
  @Override
  public double revealRmse(Tensor squares, int rows) {
    Optional<PlainTensor> standardised =
        Purpose.of(
            "the standardised error on the held-out rows", () -> squares.revealTo(labelOwner));
    Supplier<byte[]> inUnits =
        () -> {
          Label label = encodedTables.of(labelOwner).preprocessing().label();
          // All the digits of two errors would give the label's deviation away.
          double rmse =
              new BigDecimal(label.rmse(standardised.orElseThrow().item(), rows), RMSE_DIGITS)
                  .doubleValue();
          return ByteBuffer.allocate(Double.BYTES).putDouble(rmse).array();
        };
    return Announced.bytes(
            labelOwner,
            Double.BYTES,
            Purpose.of(
                "the error on the held-out rows",
                () -> labelOwner.session().revealFrom(labelOwner, inUnits)))
        .getDouble();
  }

  @Override
  public Revealed reveal(Party recipient, Layer model, Optional<Trees> trees) {
    List<Tensor> layers = model.parameters().stream().map(p -> p.get().detach()).toList();
    Optional<RevealedModel.Weights> weights =
        RevealedModel.Weights.revealTo(recipient, layers, trees);
    List<RawColumns.Disclosed> owners = new ArrayList<>();
    for (Party owner : recipient.session().parties()) {
      Supplier<RawColumns.Disclosed> own =
          encodedTables.supply(owner, encoded -> new RawColumns(encoded).disclosed());
      Purpose.of(
              "an owner's means, deviations and frequencies, for the revealed model",
              () -> PrivateMessage.revealTo(recipient, owner, RawColumns.Disclosed.class, own))
          .ifPresent(owners::add);
    }
    return new Revealed(
        weights.map(plain -> new RevealedModel(plain, owners)),
        byName(encoded -> new RawColumns(encoded).names()));
  }

  private <T> Map<String, T> byName(Function<EncodedTable, T> part) {
    Map<String, T> parts = new LinkedHashMap<>();
    encodedTables.byName().forEach((name, encoded) -> parts.put(name, part.apply(encoded)));
    return Collections.unmodifiableMap(parts);
  }
}
