package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.spi.Credential;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.LoadedShares;
import io.crypten4j.core.io.Shares;
import io.crypten4j.core.io.TensorMessages;
import io.crypten4j.data.JointPrediction;
import io.crypten4j.data.JointTraining;
import io.crypten4j.data.PredictionOptions;
import io.crypten4j.data.Predictions;
import io.crypten4j.data.Score;
import io.crypten4j.data.Statistics;
import io.crypten4j.data.Summary;
import io.crypten4j.data.Table;
import io.crypten4j.data.TrainingOptions;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.Roster;
import io.crypten4j.nn.Adam;
import io.crypten4j.nn.Checkpoints;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.ModelShares;
import io.crypten4j.nn.Optimizer;
import io.crypten4j.nn.Sgd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Files that earlier releases wrote still open. If this fails, mend the code and never the files.
 */
class StoredFormatsTest {

  private static final List<String> PARTIES = List.of("clinic", "lab");

  /** A copy, so that no reader can change the samples. */
  @TempDir static Path folder;

  @BeforeAll
  static void copy() throws IOException {
    Samples.copy("0.1.0", folder);
  }

  @Test
  void shares() {
    Session.local(
        PARTIES,
        mpc -> {
          String me = mpc.self().name();
          LoadedShares loaded = Shares.load(mpc, folder.resolve(me + ".shares"));
          assertThat(loaded.info().metadata()).isEqualTo(Map.of("note", "of " + me));
          assertThat(loaded.secret("reals").shape()).isEqualTo(Shape.of(2, 2));
          assertThat(loaded.secret("reals").reveal().toDoubles())
              .containsExactly(1.5, -2.25, 0, 1_000_000);
          assertThat(loaded.secret("integers").reveal().toLongs()).containsExactly(-7, 1L << 40);
          assertThat(loaded.secret("booleans").reveal().toBooleans()).containsExactly(true, false);
          assertThat(loaded.plain("plain").toDoubles()).containsExactly(Math.PI);
        });
  }

  @Test
  void sharesWithLowLimbsAndMasks() {
    Session.local(
        PARTIES,
        mpc -> {
          LoadedShares loaded =
              Shares.load(mpc, Samples.at("0.2.0").resolve(mpc.self().name() + ".shares"));
          assertThat(loaded.secret("reals").reveal().toDoubles()).containsExactly(1.5, -2.25);
          assertThat(loaded.secret("small").reveal().toDoubles())
              .containsExactly(new double[] {3e-6, -7e-8}, within(1e-11));
          assertThat(loaded.secret("masked").reveal().toDoubles())
              .containsExactly(1.5, Double.NEGATIVE_INFINITY);
        });
  }

  /** Each follows one step from (1, -2) with the gradient (0.5, -1), which the next reverses. */
  @Test
  void checkpoints() {
    Session.local(
        PARTIES,
        mpc -> {
          assertResumes(mpc, "sgd", weights -> Sgd.of(weights, 0.25, 0.5), 0.9375, -1.875);
          assertResumes(mpc, "adam", weights -> Adam.of(weights, 0.25), 0.76316, -1.76316);
        });
  }

  private static void assertResumes(
      Session mpc, String name, Function<List<Parameter>, Optimizer> kind, double... expected) {
    Linear model = new Linear(2, 1, false);
    Optimizer optimizer = kind.apply(model.parameters());
    Path mine = folder.resolve("checkpoints").resolve(name).resolve(mpc.self().name());
    Checkpoints checkpoints = Checkpoints.open(mpc, mine);
    assertThat(checkpoints.restore(model, optimizer)).isEqualTo(1);
    assertThat(checkpoints.newest().orElseThrow().notes()).isEqualTo(Map.of("kind", name));

    model.forward(Tensor.secret(mpc.party(1), () -> Tensor.of(-0.5, 1))).sum().backward();
    optimizer.step();
    assertThat(model.weight().get().reveal().toDoubles()).containsExactly(expected, within(2e-3));
  }

  @Test
  void sharesOfAModel() {
    Session.local(
        PARTIES,
        mpc -> {
          Path mine = folder.resolve(mpc.self().name() + "-model.shares");
          Layer model = ModelShares.load(mpc, new Linear(2, 1, false), mine);
          assertThat(model.forward(Tensor.of(3, 1)).reveal().item()).isCloseTo(1, within(1e-4));
        });
  }

  @Test
  void tensorMessage() throws IOException {
    PlainTensor tensor = TensorMessages.fromBytes(Files.readAllBytes(folder.resolve("tensor.pb")));
    assertThat(tensor.shape()).isEqualTo(Shape.of(2, 2));
    assertThat(tensor.toDoubles()).containsExactly(1.5, -2.25, 0, 1_000_000);
  }

  @Test
  void clusterFileAndKey() throws GeneralSecurityException {
    Cluster cluster = Cluster.read(folder.resolve("cluster.conf"));
    assertThat(cluster.parties()).isEqualTo(PARTIES);
    assertThat(cluster.dealer()).contains("notary");
    assertThat(cluster.members().stream().map(Member::address))
        .containsExactly("clinic.example:7000", "lab.example:7001", "notary.example:7002");
    assertKeyFits("clinic", cluster.member("clinic").certificate());
  }

  @Test
  void rosterAndClientCard() throws GeneralSecurityException {
    Roster roster = Roster.read(folder.resolve("roster.conf"));
    ClientCard card = ClientCard.read(folder.resolve("ward.card"));
    assertThat(roster.servers()).isEqualTo(PARTIES);
    assertThat(roster.server("lab").address()).isEqualTo("lab.example:7101");
    assertThat(roster.client("ward")).isEqualTo(card);
    assertThat(roster.fingerprint())
        .isEqualTo("a04d45e45852d1b610451ee31c8c1558c60bc003cac0b3f8e8a94662fa89899f");
    assertKeyFits("ward", card.certificate());
  }

  private static void assertKeyFits(String name, X509Certificate certificate)
      throws GeneralSecurityException {
    MemberKey key = MemberKey.read(folder.resolve(name + "-test-only.key"));
    assertThat(key.name()).isEqualTo(name);
    assertThat(key.certificate()).isEqualTo(certificate);
    assertThat(certificate.getNotAfter()).isAfter(Instant.parse("9999-01-01T00:00:00Z"));

    Signature signature = Signature.getInstance("SHA256withECDSA");
    signature.initSign(Credential.of(key).privateKey());
    byte[] signed = signature.sign();
    signature.initVerify(certificate);
    assertThat(signature.verify(signed)).isTrue();
  }

  /** In training, a patient was ill if old or at the north site. Each owner has one column. */
  @Test
  void trainedModel() {
    PredictionOptions options = PredictionOptions.of(folder.resolve("trained"), "id");
    Function<Party, Table> rows = me -> Table.read(folder.resolve(me.name() + "-new.csv"), "id");
    Map<String, Optional<Predictions>> results =
        Session.localResults(
            PARTIES,
            Settings.defaults(),
            mpc -> JointPrediction.revealTo(mpc, "clinic", rows, options));
    assertThat(results.getOrDefault("clinic", Optional.empty()).orElseThrow().values())
        .containsExactly("well", "ill", "ill", "ill");
  }

  @Test
  void summaryOfATraining() {
    Summary summary = Summary.read(folder.resolve("trained/summary.json"));
    assertThat(List.of(summary.rows(), summary.score().heldOutRows(), summary.epochs()))
        .containsExactly(80, 16, 100);
    assertThat(summary.score().metric()).isEqualTo(Score.Metric.ACCURACY);
    assertThat(summary.score().value()).isEqualTo(1);
    assertThat(List.of(summary.rounds(), summary.bytes(), summary.dealerBytes()))
        .containsExactly(2883L, 3_748_032L, 5_723_368L);
    assertThat(summary.seconds()).isEqualTo(2.44);
  }

  @Test
  void summaryOfStatistics() {
    Statistics found = Statistics.read(folder.resolve("stats/summary.json"));
    assertThat(
            List.of(
                found.mean(),
                found.std(),
                found.min(),
                found.median(),
                found.max(),
                found.seconds()))
        .containsExactly(3.0, 2.64575131106, 1.0, 2.0, 6.0, 1.024);
    assertThat(List.of(found.count(), found.rounds(), found.bytes(), found.dealerBytes()))
        .containsExactly(3L, 1245L, 487_952L, 1_711_720L);
  }

  /** Only users' programs read this file, so the same tables must still give the same content. */
  @Test
  void columnsOfARevealedModel(@TempDir Path out) throws IOException {
    Path samples = folder.resolve("revealed");
    Function<Party, Table> rows = me -> Table.read(samples.resolve(me.name() + "-rows.csv"), "id");
    TrainingOptions options =
        TrainingOptions.of("id", "state")
            .withEpochs(1)
            .withSeed(1)
            .withRevealModelTo("clinic")
            .withFolder(out);
    Session.local(PARTIES, mpc -> JointTraining.trainRevealingScore(mpc, rows, options));
    for (String party : PARTIES) {
      JsonObject sample = json(samples.resolve(party).resolve("model-columns.json"));
      JsonObject written = json(out.resolve(party).resolve("model-columns.json"));
      assertThat(written.get("version")).isEqualTo(sample.get("version"));
      assertThat(written.get("classes")).isEqualTo(sample.get("classes"));
      // The order of the categories follows their counts in the training rows.
      assertThat(written.getAsJsonArray("inputs").asList())
          .containsExactlyInAnyOrderElementsOf(sample.getAsJsonArray("inputs"));
    }
  }

  private static JsonObject json(Path file) throws IOException {
    return JsonParser.parseString(Files.readString(file)).getAsJsonObject();
  }
}
