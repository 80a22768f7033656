package io.crypten4j.test.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.core.spi.Announced;
import io.crypten4j.data.internal.parties.PrivateMessage;
import io.crypten4j.data.internal.prepare.EncodedTable.Widths;
import io.crypten4j.federated.averaging.AveragingTarget;
import io.crypten4j.federated.internal.WordShares;
import io.crypten4j.federated.internal.wire.AveragingLedger;
import io.crypten4j.federated.internal.wire.AveragingSet;
import io.crypten4j.federated.internal.wire.ServingInput;
import io.crypten4j.federated.internal.wire.ServingShare;
import io.crypten4j.federated.internal.wire.ServingTerms;
import io.crypten4j.federated.internal.wire.ServingType;
import io.crypten4j.federated.serving.AnswersTarget;
import io.crypten4j.federated.serving.ServersTarget;
import io.crypten4j.federated.split.PackedStatesTarget;
import io.crypten4j.nn.Checkpoints;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the fuzzers have found in the readers of peers' messages and of servers' states. */
class CraftedMessagesTest {
  @TempDir Path folder;

  private static void assertBlamesTheLab(Consumer<Party> reader) {
    Settings settings = Settings.defaults().withProtocol(Protocol.SIMULATE);
    assertThatThrownBy(
            () ->
                Session.local(
                    List.of("clinic", "lab"), settings, mpc -> reader.accept(mpc.party("lab"))))
        .isInstanceOf(PeerException.class)
        .hasMessage("lab sent a malformed message");
  }

  @Test
  void aMalformedNumberIsItsSendersFailure() {
    for (String count : List.of("", "-1", "1.0", "2147483648")) {
      assertBlamesTheLab(lab -> Announced.counts(lab.session(), List.of("2147483647", count)));
    }
    assertBlamesTheLab(lab -> Widths.decode(lab, List.of(new byte[8], new byte[7])));
    assertBlamesTheLab(lab -> Widths.decode(lab, List.of(new byte[8], new Widths(1, -1).encode())));
  }

  @Test
  void aPrivateMessageOfAnImpossibleLengthIsItsSendersFailure() {
    assertClinicBlamesTheLab(
        mpc ->
            PrivateMessage.revealTo(mpc.party("clinic"), mpc.party("lab"), String.class, () -> ""),
        mpc ->
            Tensor.secret(mpc.party("lab"), () -> PlainTensor.ofLongs(-1, -1))
                .revealTo(mpc.party("clinic")));
  }

  @Test
  void soIsAListOfCheckpointsWithoutNumbers() {
    assertClinicBlamesTheLab(
        mpc -> Checkpoints.open(mpc, folder), mpc -> AllToAll.revealText(mpc, "none"));
  }

  private static void assertClinicBlamesTheLab(Consumer<Session> clinic, Consumer<Session> lab) {
    List<String> failures = new CopyOnWriteArrayList<>();
    Consumer<Session> program =
        mpc -> {
          if (mpc.party("lab").isSelf()) {
            lab.accept(mpc);
          } else {
            PeerException failure =
                catchThrowableOfType(PeerException.class, () -> clinic.accept(mpc));
            failures.add(failure.getMessage());
            throw failure;
          }
        };
    assertThatThrownBy(() -> Session.local(List.of("clinic", "lab"), program))
        .isInstanceOf(PeerException.class);
    assertThat(failures).containsExactly("lab sent a malformed message");
  }

  @Test
  void aVoteNeedsAnAnswerForEachQuery() throws IOException {
    assertThat(new ServersTarget().accepts(inPlaceOf(2, new byte[0]))).isFalse();
  }

  @Test
  void termsNeedATypeForEachInput() throws IOException {
    ServingTerms terms =
        ServingTerms.newBuilder()
            .setVersion(2)
            .addInputs(ServingInput.newBuilder().setName("x"))
            .build();
    assertThat(new AnswersTarget().accepts(inPlaceOf(0, terms.toByteArray()))).isFalse();
  }

  @Test
  void theSharesOfABooleanCannotAddUpToTwo() throws IOException {
    ServingShare one =
        ServingShare.newBuilder()
            .setType(ServingType.SERVING_TYPE_BOOL)
            .setWords(WordShares.bytes(new long[] {1}))
            .build();
    // The target gives both servers this share.
    assertThat(new AnswersTarget().accepts(inPlaceOf(1, one.toByteArray()))).isFalse();
  }

  @Test
  void aLedgerThatIsSealedNeedsItsSum() throws IOException {
    AveragingLedger ledger =
        AveragingLedger.newBuilder().setSealed(AveragingSet.getDefaultInstance()).build();
    assertThat(new AveragingTarget(folder).accepts(inPlaceOf(0, ledger.toByteArray()))).isFalse();
  }

  @Test
  void plainLayersThatAreCutShortAreDamaged() {
    assertThat(new PackedStatesTarget().accepts(new byte[] {0, 0, 0, 2, 0, 0, 0, 1})).isFalse();
  }

  private static byte[] inPlaceOf(int sample, byte[] bytes) {
    return ByteBuffer.allocate(1 + bytes.length).put((byte) (2 * sample)).put(bytes).array();
  }
}
