package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Job;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.Reduction;
import io.crypten4j.comm.TlsNetwork;
import io.crypten4j.comm.spi.FreePorts;
import io.crypten4j.comm.spi.Sha256;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.federated.internal.quota.QuotaStore;
import io.crypten4j.federated.serving.QuotaFile;
import io.crypten4j.federated.split.Columns;
import io.crypten4j.federated.split.LearnerExecutor;
import io.crypten4j.federated.split.SplitLearner;
import io.crypten4j.nn.Checkpoints;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Sgd;
import io.crypten4j.test.manual.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What the members of a cluster, a service or a split learner stored still serves them. */
@Timeout(300)
class StoredFederationTest {
  private static final List<String> PARTIES = List.of("clinic", "lab");
  private static final Tensor ROWS =
      Tensor.of(new double[][] {{1, 0.5}, {-1, 0.25}, {0.5, -2}, {-0.25, 1}});

  @TempDir Path folder;

  private static Member card(String name) {
    return Cluster.read(Samples.at("0.1.0/cards/" + name + ".card")).member(name);
  }

  @Test
  void membersCards() {
    assertThat(PARTIES.stream().map(name -> card(name).address() + " " + card(name).fingerprint()))
        .containsExactly(
            "clinic.example:7000 388c2bdb9befd00f511bc67132c28374ccd6fb41ab0259c40a66de6cf8b63e9b",
            "lab.example:7000 668b0db5124b6572ce1ad4d357c9857e72307fd8b6f8282fb1f1676e50780420");
  }

  /** It must open after its certificates have expired too, so that they can be renewed. */
  @Test
  void clusterWithAnOutboundOnlyMember() {
    Cluster cluster = Cluster.read(Samples.at("0.2.0/cluster/cluster.conf"));
    MemberKey key = MemberKey.read(Samples.at("0.2.0/cluster/bank-test-only.key"));
    assertThat(cluster.member("bank").isOutboundOnly()).isTrue();
    assertThat(cluster.member("bank").certificate()).isEqualTo(key.certificate());
    assertThat(cluster.member("lab").address()).isEqualTo("lab_1.example:7000");
    assertThat(key.certificate().getNotAfter().toInstant().toString()).startsWith("2028-12-31");
  }

  @Tag("long")
  @Test
  void theirKeysConnect() throws Exception {
    Cluster cluster =
        Cluster.of(
            PARTIES.stream()
                .map(
                    name ->
                        Member.of(
                            name,
                            FreePorts.HOST,
                            FreePorts.next(),
                            false,
                            card(name).certificate()))
                .toList());
    Stage.together(() -> addAs("clinic", cluster), () -> addAs("lab", cluster));
  }

  private static void addAs(String name, Cluster cluster) {
    MemberKey key = MemberKey.read(Samples.at("0.1.0/cards/" + name + "-test-only.key"));
    try (Communicator comm =
        TlsNetwork.connect(cluster, key, Job.of("job", PARTIES), NetworkOptions.defaults())) {
      assertThat(comm.allReduce(new long[] {21}, Reduction.SUM)).containsExactly(42);
    }
  }

  @Test
  void quotaFile() throws IOException {
    Path file = Files.copy(Samples.at("0.2.0/vendor.quota"), folder.resolve("vendor.quota"));
    QuotaFile quotas = QuotaFile.open(file);
    assertThat(quotas.clients()).containsExactly("school", "ward");
    assertThat(quotas.used("ward")).isEqualTo(120);
    assertThat(quotas.limit("ward")).hasValue(500);
    assertThat(quotas.limit("school")).hasValue(0);
    assertThat(QuotaStore.open(file).read().used("renamed", Sha256.hex("ward"))).isEqualTo(120);
  }

  /** It was saved after one epoch. The second shows that the momentum is kept too. */
  @Test
  void checkpointOfASplitLearner() throws IOException {
    Samples.copy("0.2.0/split", folder);
    Session.local(
        PARTIES,
        mpc -> {
          Party clinic = mpc.party("clinic");
          SplitLearner learner =
              SplitLearner.builder()
                  .lower(columns(clinic, ROWS), () -> new Linear(2, 2))
                  .lower(
                      columns(mpc.party("lab"), ROWS),
                      () -> new Linear(2, 2),
                      () -> new Linear(2, 2))
                  .labels(columns(clinic, ROWS.argmax(1)))
                  .upper(clinic, () -> new Linear(4, 2))
                  .optimizer(parameters -> Sgd.of(parameters, 0.2, 0.9))
                  .build();
          try (LearnerExecutor executor = new LearnerExecutor(mpc, learner)) {
            assertThat(learner.restore(Checkpoints.open(mpc, folder.resolve(mpc.self().name()))))
                .isEqualTo(1);
            assertFirstRow(mpc, learner, 0.3676, 0.3413);
            executor.execute("train");
            assertFirstRow(mpc, learner, 0.6283, 0.0986);
          }
        });
  }

  private static Columns columns(Party owner, Tensor values) {
    return Columns.of(owner, values::plain, values::plain);
  }

  private static void assertFirstRow(Session mpc, SplitLearner learner, double... expected) {
    Tensor scores = learner.predict(Map.of(mpc.party(0), ROWS::plain, mpc.party(1), ROWS::plain));
    assertThat(scores.select(0, 0).reveal().toDoubles()).containsExactly(expected, within(2e-3));
  }
}
