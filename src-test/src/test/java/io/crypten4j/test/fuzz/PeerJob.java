package io.crypten4j.test.fuzz;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.data.Family;
import io.crypten4j.data.JointOverlap;
import io.crypten4j.data.JointPrediction;
import io.crypten4j.data.JointRegression;
import io.crypten4j.data.JointTraining;
import io.crypten4j.data.OverlapOptions;
import io.crypten4j.data.PredictionOptions;
import io.crypten4j.data.RegressionOptions;
import io.crypten4j.data.Table;
import io.crypten4j.data.TrainingListener;
import io.crypten4j.data.TrainingOptions;
import io.crypten4j.data.internal.parties.PrivateMessage;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.PrivateInference;
import io.crypten4j.test.Samples;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Small jobs of a clinic and a lab, which between them send each kind of message. */
enum PeerJob {
  /** Base transfers, their extension, ciphertexts and replies. */
  TWO_PARTY(Protocol.TWO_PARTY, true, (mpc, folder) -> compute(mpc, 48)),
  DEALER(Protocol.DEALER, true, (mpc, folder) -> compute(mpc, 2)),
  /** Commitments and checks of tags. */
  SPDZ2K(Protocol.SPDZ2K, true, (mpc, folder) -> compute(mpc, 2)),
  PRIVATE_MESSAGE(
      Protocol.DEALER,
      true,
      (mpc, folder) ->
          PrivateMessage.revealTo(
              mpc.party(0), mpc.party(1), String[].class, () -> new String[] {"x".repeat(500)})),
  INFERENCE(Protocol.DEALER, false, (mpc, folder) -> infer(mpc)),
  JOINED_TRAINING(Protocol.DEALER, false, (mpc, folder) -> train(mpc, "analyses", folder)),
  POOLED_TRAINING(Protocol.DEALER, false, (mpc, folder) -> train(mpc, "pooled", folder)),
  JOINED_PREDICTION(Protocol.DEALER, false, (mpc, folder) -> predict(mpc, "joined", "clinic")),
  POOLED_PREDICTION(Protocol.DEALER, false, (mpc, folder) -> predict(mpc, "pooled", "lab")),
  REGRESSION(
      Protocol.DEALER,
      false,
      (mpc, folder) ->
          JointRegression.revealTo(
              mpc,
              "clinic",
              tables("analyses", ""),
              RegressionOptions.of("id", "y", Family.LINEAR).withNotes(note -> {}))),
  OVERLAP(
      Protocol.DEALER,
      false,
      (mpc, folder) ->
          JointOverlap.revealTo(
              mpc,
              "clinic",
              tables("analyses", ""),
              OverlapOptions.of("id").withGroupBy("group").withColumn("x")));

  final Protocol protocol;

  /** Whether its words are changed too. Elsewhere that would only give other numbers. */
  final boolean withWords;

  final BiConsumer<Session, Path> program;

  PeerJob(Protocol protocol, boolean withWords, BiConsumer<Session, Path> program) {
    this.protocol = protocol;
    this.withWords = withWords;
    this.program = program;
  }

  private static void compute(Session mpc, int side) {
    Tensor x = Tensor.secret(mpc.party(0), () -> Tensor.ones(side, side));
    Tensor y = Tensor.secret(mpc.party(1), () -> Tensor.ones(side, side));
    Tensor product = x.matmul(y).narrow(0, 0, 1).narrow(1, 0, 2);
    Tensor.cat(1, product.relu(), product).square().reveal();
  }

  private static void infer(Session mpc) {
    OnnxModel model =
        OnnxModel.secretFrom(
            mpc.party(1),
            () -> OnnxModel.read(Path.of("src/test/resources/fuzz/tree-ensemble.onnx")));
    PrivateInference.runAndReveal(
        model, mpc.party(1), () -> Map.of("x", Tensor.ones(1, 2).plain()));
  }

  private static void train(Session mpc, String sample, Path folder) {
    TrainingOptions options =
        TrainingOptions.of("id", "y")
            .withDepth(1)
            .withEpochs(1)
            .withFolder(folder.resolve(mpc.self().name()))
            .withRevealModelTo("clinic")
            .withListener(new TrainingListener() {});
    JointTraining.trainRevealingScore(mpc, tables(sample, ""), options);
  }

  private static void predict(Session mpc, String sample, String recipient) {
    boolean joined = sample.equals("joined");
    PredictionOptions options =
        PredictionOptions.of(Samples.at("0.2.0/" + sample + "/mlp"), "id")
            .withRevealMatches(joined)
            .withNotes(note -> {});
    JointPrediction.revealTo(mpc, recipient, tables(sample, joined ? "-new" : ""), options);
  }

  private static Function<Party, Table> tables(String sample, String suffix) {
    return me ->
        Table.read(Samples.at("0.2.0/" + sample).resolve(me.name() + suffix + ".csv"), "id");
  }
}
