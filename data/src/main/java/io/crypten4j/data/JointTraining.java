package io.crypten4j.data;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.data.Holding.Outline;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Optimizer;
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
 * owner's inputs and of classes, who holds the label, and the score on the held-out rows. The loss
 * and each row's result stay secret, and so does the model unless all ask to reveal it.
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
    Optional<Party> recipient = options.modelRecipient().map(mpc::party);
    Exchange.locally(mpc, () -> training.prepare(tables));
    Agreement.requireSameIds(mpc, party -> training.holding(party).ids());
    return training.run(recipient);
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
    recipe.fit(
        model,
        recipe.newOptimizer(model),
        x,
        y,
        0,
        done -> listener.epochsDone(done, recipe.epochs()));
    double total = recipe.heldOutTotal(model, x, y).plain().item();
    return recipe.isRegression()
        ? new Score(
            Score.Metric.RMSE,
            recipe.rmse(total, holding.preprocessing().label()),
            holding.split().heldOut().length)
        : recipe.accuracy(total);
  }

  private void prepare(Function<Party, Table> tables) {
    for (Party party : mpc.parties()) {
      if (party.isSelf()) {
        holdings.put(party.name(), Holding.of(tables.apply(party), options, listener));
      }
    }
  }

  private TrainingResult run(Optional<Party> recipient) {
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
    Optional<SavedTraining> saved =
        options.folder().map(folder -> new SavedTraining(mpc, folder, options, holdings, listener));
    fit(recipe, model, x, y, saved);
    Score score = reveal(recipe, recipe.heldOutTotal(model, x, y), labelOwner);

    Map<String, Preprocessing> fitted = new LinkedHashMap<>();
    holdings.forEach((name, holding) -> fitted.put(name, holding.preprocessing()));
    saved.ifPresent(files -> files.saveModel(model, fitted));
    Optional<RevealedModel> revealed = recipient.flatMap(party -> revealModel(model, party));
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
    options
        .folder()
        .ifPresent(folder -> Exchange.locally(mpc, () -> write(folder, revealed, summary)));
    return new TrainingResult(
        model, Collections.unmodifiableMap(fitted), summary, revealed.map(RevealedModel::layer));
  }

  private void fit(Recipe recipe, Layer model, Tensor x, Tensor y, Optional<SavedTraining> saved) {
    Optimizer sgd = recipe.newOptimizer(model);
    int start = saved.map(files -> files.restore(model, sgd)).orElse(0);
    if (options.resumes()) {
      listener.announce(
          start == 0
              ? "there is no checkpoint that all parties hold, so the training starts afresh"
              : "resuming from the checkpoint after epoch " + start + " of " + recipe.epochs());
    }
    recipe.fit(
        model,
        sgd,
        x,
        y,
        start,
        done -> {
          mpc.sync();
          if (done > start && recipe.isCheckpoint(done)) {
            saved.ifPresent(files -> files.checkpoint(model, sgd, done));
          }
          listener.epochsDone(done, recipe.epochs());
        });
  }

  private Optional<RevealedModel> revealModel(Layer model, Party recipient) {
    listener.announce(
        "revealing the model to "
            + recipient.name()
            + "; this also discloses to it the other owners' means and scales");
    return RevealedModel.revealTo(recipient, model, party -> rawColumns(holding(party)));
  }

  private RawColumns rawColumns(Holding holding) {
    return new RawColumns(holding.table(), holding.preprocessing(), options);
  }

  /** The summary comes last, and so marks a finished run. */
  private void write(ModelFolder folder, Optional<RevealedModel> revealed, Summary summary) {
    if (options.modelRecipient().isPresent()) {
      holdings.forEach((name, holding) -> rawColumns(holding).write(folder.columns(name)));
    }
    revealed.ifPresent(model -> model.writeOnnx(folder.onnx(), listener::note));
    summary.writeTo(folder.path());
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
