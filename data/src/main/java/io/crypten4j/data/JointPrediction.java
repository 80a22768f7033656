package io.crypten4j.data;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.io.LoadedShares;
import io.crypten4j.data.Holding.Outline;
import io.crypten4j.nn.Layer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Scores new rows with the shares that a {@link JointTraining} saved. The model stays secret.
 *
 * <p>All parties learn whether their ids line up, and the number of rows. The recipient learns each
 * row's prediction, and the names of all classes or else the label's mean and deviation.
 */
public final class JointPrediction {
  private static final int BATCH = 4096;

  private record Rows(List<String> ids, Preprocessing fitted, PlainTensor features) {}

  /** Turns the model's answer into the label's terms. */
  private record Decoding(@Nullable Scale scale, List<String> classes) {
    String text(double answer) {
      if (scale == null) {
        return classes.get((int) answer);
      }
      // Further digits would be the noise of fixed point.
      int decimals = Math.max(0, 5 - (int) Math.floor(Math.log10(scale.deviation())));
      return BigDecimal.valueOf(answer * scale.deviation() + scale.mean())
          .setScale(decimals, RoundingMode.HALF_EVEN)
          .stripTrailingZeros()
          .toPlainString();
    }
  }

  private final Session mpc;
  private final Map<String, Rows> own = new HashMap<>();

  private JointPrediction(Session mpc) {
    this.mpc = mpc;
  }

  /**
   * Predicts, at every party at once.
   *
   * @param recipient the name of the party that gets the predictions; equal at all parties
   * @param modelFolder this party's folder of the training
   * @param tables gives a party's new rows, and is called at that party only. It needs the columns
   *     that the model uses, in any order; others, such as the label, are ignored
   * @param notes is told what was filled, capped or not recognised in this party's table
   * @return the predictions at the recipient, and nothing at the others
   * @throws DataException at all parties if their recipients or ids differ. For a bad table or
   *     folder, at its owner only: the others learn just who failed
   */
  public static Optional<Predictions> revealTo(
      Session mpc,
      String recipient,
      Path modelFolder,
      Function<Party, Table> tables,
      String idColumn,
      Consumer<String> notes) {
    Agreement.requireSameOptions(mpc, Map.of("reveal-to", recipient));
    Party receiver = mpc.party(recipient);
    ModelFolder folder = new ModelFolder(modelFolder);
    LoadedShares saved = folder.load(mpc);
    JointPrediction prediction = new JointPrediction(mpc);
    for (Party party : mpc.parties()) {
      if (party.isSelf()) {
        Exchange.locally(
            mpc,
            () -> {
              Preprocessing fitted = folder.readPreprocessing(party.name(), saved.info());
              prediction.own.put(party.name(), read(tables.apply(party), idColumn, fitted, notes));
            });
      }
    }
    Agreement.requireSameIds(mpc, party -> prediction.rows(party).ids());
    return prediction
        .run(saved, receiver)
        .map(values -> new Predictions(idColumn, prediction.rows(receiver).ids(), values));
  }

  private static Rows read(Table table, String id, Preprocessing fitted, Consumer<String> notes) {
    table.notes().forEach(notes);
    List<String> ids = table.ids(id);
    if (ids.isEmpty()) {
      throw new DataException(table.file() + " has no rows to predict for");
    }
    PlainTensor features = fitted.features(table);
    fitted.fittedColumns().forEach(feature -> feature.review(table, notes));
    return new Rows(ids, fitted, features);
  }

  private Optional<List<String>> run(LoadedShares saved, Party recipient) {
    List<Tensor> blocks = new ArrayList<>();
    Party labelOwner = recipient;
    int outputs = 0;
    // The training's order of the parties is that of the model's inputs.
    for (String name : saved.info().parties()) {
      Party party = mpc.party(name);
      Outline outline =
          Outline.decode(mpc.revealFrom(party, () -> Outline.of(rows(party).fitted()).encode()));
      if (outline.inputs() > 0) {
        blocks.add(Tensor.secret(party, () -> rows(party).features()));
      }
      if (outline.outputs() > 0) {
        labelOwner = party;
        outputs = outline.outputs();
      }
    }
    Optional<PlainTensor> answers =
        answers(Recipe.modelOf(ModelFolder.state(saved)), Tensor.cat(1, blocks), outputs)
            .revealTo(recipient);
    return decoding(recipient, labelOwner)
        .map(
            decoding ->
                Arrays.stream(answers.orElseThrow().toDoubles()).mapToObj(decoding::text).toList());
  }

  private Optional<Decoding> decoding(Party recipient, Party labelOwner) {
    return Exchange.revealTo(
        recipient,
        labelOwner,
        Decoding.class,
        () -> {
          Label label = rows(labelOwner).fitted().label();
          return new Decoding(label.scale(), label.classes());
        });
  }

  /** Each row's standardised number, or its class. The classes' scores stay secret. */
  private static Tensor answers(Layer model, Tensor x, int outputs) {
    List<Tensor> parts = new ArrayList<>();
    for (int start = 0; start < x.size(0); start += BATCH) {
      long[] rows = LongStream.range(start, Math.min(x.size(0), start + BATCH)).toArray();
      Tensor output = model.forward(x.indexSelect(0, Tensor.ofLongs(rows))).detach();
      parts.add(outputs == 1 ? output : output.argmax(1));
    }
    return Tensor.cat(0, parts);
  }

  private Rows rows(Party party) {
    return Objects.requireNonNull(own.get(party.name()));
  }
}
