package io.crypten4j.data;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.data.Holding.Outline;
import io.crypten4j.nn.Layer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * Trains one model on tables that hold different columns of the same rows, one of them the label.
 *
 * <p>The parties learn each other's options, whether their ids line up, the number of rows, of each
 * owner's inputs and of classes, who holds the label, and the score on the held-out rows. The
 * model, the loss and each row's result stay secret.
 */
public final class JointTraining {
  private final Session mpc;
  private final TrainingOptions options;
  private final TrainingListener listener;
  private final Map<String, Holding> holdings = new LinkedHashMap<>();

  private JointTraining(Session mpc, TrainingOptions options, TrainingListener listener) {
    this.mpc = mpc;
    this.options = options;
    this.listener = listener;
  }

  /**
   * Like {@link #train(Session, Function, TrainingOptions, TrainingListener)}, and logs the notes.
   */
  public static TrainingResult train(
      Session mpc, Function<Party, Table> tables, TrainingOptions options) {
    return train(mpc, tables, options, TrainingListener.LOG);
  }

  /**
   * Trains, at every party at once.
   *
   * @param tables gives a party's table, and is called at that party only
   * @throws DataException at all parties if their options or ids differ. For a bad table, at its
   *     owner only: the session is aborted, and the others learn just who failed
   */
  public static TrainingResult train(
      Session mpc,
      Function<Party, Table> tables,
      TrainingOptions options,
      TrainingListener listener) {
    JointTraining training = new JointTraining(mpc, options, listener);
    Agreement.requireSameOptions(mpc, options.shared());
    training.prepare(tables);
    Agreement.requireSameIds(mpc, party -> training.holding(party).ids());
    return training.run();
  }

  /**
   * What the label's owner reaches by itself, in the clear, with the same recipe and held-out rows.
   */
  public static Score alone(Table table, TrainingOptions options, TrainingListener listener) {
    Holding holding = Holding.of(table, options, listener);
    PlainTensor targets = holding.targets();
    if (targets == null || holding.outline().inputs() == 0) {
      throw new DataException(
          table.file()
              + " needs the column "
              + Text.quote(options.label())
              + " and one to learn it from");
    }
    Recipe recipe = new Recipe(options, holding.split(), holding.outline().outputs());
    Tensor x = Tensor.of(holding.features());
    Tensor y = Tensor.of(targets);
    Layer model = recipe.newModel(holding.outline().inputs());
    recipe.fit(model, x, y, done -> listener.epochsDone(done, recipe.epochs()));
    double total = recipe.heldOutTotal(model, x, y).plain().item();
    return recipe.isRegression()
        ? new Score(
            Score.Metric.RMSE,
            recipe.rmse(total, holding.preprocessing().label()),
            holding.split().heldOut().length)
        : recipe.accuracy(total);
  }

  private void prepare(Function<Party, Table> tables) {
    try {
      for (Party party : mpc.parties()) {
        if (party.isSelf()) {
          holdings.put(party.name(), Holding.of(tables.apply(party), options, listener));
        }
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      mpc.abort();
      throw e;
    }
  }

  private TrainingResult run() {
    List<Outline> outlines = new ArrayList<>();
    for (Party party : mpc.parties()) {
      outlines.add(Outline.decode(mpc.revealFrom(party, () -> holding(party).outline().encode())));
    }
    Party labelOwner = labelOwner(outlines);
    Tensor x = features(outlines);
    Tensor y =
        Tensor.secret(labelOwner, () -> Objects.requireNonNull(holding(labelOwner).targets()));

    Holding own = holding(mpc.self());
    Recipe recipe = new Recipe(options, own.split(), outlines.get(labelOwner.rank()).outputs());
    Layer model = recipe.newModel(x.shape().size(1)).secret(labelOwner);
    recipe.fit(
        model,
        x,
        y,
        done -> {
          mpc.sync();
          listener.epochsDone(done, recipe.epochs());
        });
    Score score = reveal(recipe, recipe.heldOutTotal(model, x, y), labelOwner);

    Map<String, Preprocessing> fitted = new LinkedHashMap<>();
    holdings.forEach((name, holding) -> fitted.put(name, holding.preprocessing()));
    Cost cost = mpc.cost();
    Summary summary =
        new Summary(
            own.ids().size(),
            recipe.epochs(),
            score,
            cost.rounds(),
            cost.bytes(),
            cost.dealerBytes(),
            cost.elapsed().toMillis() / 1000.0);
    return new TrainingResult(model, Collections.unmodifiableMap(fitted), summary);
  }

  private Party labelOwner(List<Outline> outlines) {
    List<Party> owners =
        mpc.parties().stream().filter(party -> outlines.get(party.rank()).outputs() > 0).toList();
    if (owners.size() != 1) {
      throw new DataException(
          "the label "
              + Text.quote(options.label())
              + " is a column "
              + (owners.isEmpty()
                  ? "at no party"
                  : "at " + String.join(" and ", owners.stream().map(Party::name).toList()))
              + "; exactly one party's file must hold it");
    }
    return owners.get(0);
  }

  private Tensor features(List<Outline> outlines) {
    List<Tensor> blocks = new ArrayList<>();
    for (Party party : mpc.parties()) {
      if (outlines.get(party.rank()).inputs() > 0) {
        blocks.add(Tensor.secret(party, () -> holding(party).features()));
      }
    }
    if (blocks.isEmpty()) {
      throw new DataException(
          "no party has a column to learn from; expected one that varies, beside the id and the label");
    }
    return Tensor.cat(1, blocks);
  }

  /** Whoever saw the error both standardised and in its units would learn the label's scale. */
  private Score reveal(Recipe recipe, Tensor total, Party labelOwner) {
    if (!recipe.isRegression()) {
      return recipe.accuracy(total.reveal().item());
    }
    Optional<PlainTensor> standardised = total.revealTo(labelOwner);
    byte[] rmse =
        mpc.revealFrom(
            labelOwner,
            () -> {
              double value =
                  recipe.rmse(
                      standardised.orElseThrow().item(),
                      holding(labelOwner).preprocessing().label());
              return ByteBuffer.allocate(Double.BYTES).putDouble(value).array();
            });
    return new Score(
        Score.Metric.RMSE,
        ByteBuffer.wrap(rmse).getDouble(),
        holding(mpc.self()).split().heldOut().length);
  }

  private Holding holding(Party party) {
    return Objects.requireNonNull(holdings.get(party.name()));
  }
}
