package io.crypten4j.federated.averaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.federated.internal.WordShares;
import io.crypten4j.federated.internal.wire.AveragingAttempt;
import io.crypten4j.federated.internal.wire.AveragingLedger;
import io.crypten4j.federated.internal.wire.AveragingOpening;
import io.crypten4j.federated.internal.wire.AveragingSet;
import io.crypten4j.federated.internal.wire.AveragingShare;
import io.crypten4j.federated.internal.wire.AveragingStanding;
import io.crypten4j.test.Samples;
import io.crypten4j.test.fuzz.Checks;
import io.crypten4j.test.fuzz.Inputs;
import io.crypten4j.test.fuzz.MessageEdit;
import io.crypten4j.test.fuzz.SampleTarget;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.zip.CRC32;

/**
 * An aggregator's state file of either version, with its checksum put right, and the messages of a
 * round. The class is in this package because the ledger is not public.
 */
public final class AveragingTarget extends SampleTarget {
  private static final Plan PLAN =
      Plan.of("sample", Map.of("weight", Tensor.zeros(2)), "hub", List.of("clinic", "lab"))
          .withMinimum(2)
          .withMetrics("loss");
  private static final AveragingAttempt ATTEMPT =
      AveragingAttempt.newBuilder().setRound(1).setNumber(1).build();
  private static final ByteString ID = ByteString.copyFrom(new byte[Sharing.ID_BYTES]);
  private static final AveragingOpening OPENING =
      AveragingOpening.newBuilder()
          .setAttempt(ATTEMPT)
          .addSelected("east")
          .addSelected("west")
          .build();
  private static final AveragingShare SEEDED =
      AveragingShare.newBuilder().setAttempt(ATTEMPT).setSharingId(ID).setSeed(ID).build();
  private static final AveragingShare SPELLED =
      SEEDED.toBuilder()
          .clearSeed()
          .setWords(WordShares.bytes(new long[PLAN.codec().words()]))
          .build();
  private static final AveragingSet SET =
      AveragingSet.newBuilder()
          .setAttempt(ATTEMPT)
          .putSharingIds("east", ID)
          .putSharingIds("west", ID)
          .build();

  /** The states come first, in the order of their versions. */
  private static final List<Message> MESSAGES =
      List.of(stored("0.1.0"), stored("0.2.0"), OPENING, SEEDED, SPELLED, SET);

  private final Path file;

  public AveragingTarget(Path folder) {
    super(MESSAGES.stream().map(Message::toByteArray).toList());
    file = folder.resolve("lab.state");
  }

  private static AveragingLedger stored(String release) {
    return new StateFile(Samples.at(release + "/averaging/lab.state"), "lab", PLAN)
        .read(AveragingLedger.parser())
        .orElseThrow();
  }

  @Override
  protected byte[] edited(int sample, byte[] bytes, SplittableRandom random) throws IOException {
    return MessageEdit.of(MESSAGES.get(sample).getParserForType(), bytes, random);
  }

  @Override
  protected boolean reads(int sample, byte[] bytes) throws IOException {
    Files.deleteIfExists(file);
    Ledger ledger = new Ledger(PLAN, new StateFile(file, "lab", PLAN));
    try {
      if (MESSAGES.get(sample) instanceof AveragingLedger) {
        writeState(sample + 1, bytes);
        return Checks.refusable(ledger::load, file.toString()) && reveals(ledger);
      }
      Optional<? extends Message> sent =
          Inputs.message(MESSAGES.get(sample).getParserForType(), bytes);
      return sent.isPresent() && runsARound(ledger, sent.get());
    } catch (StatusRuntimeException refusal) {
      return false;
    }
  }

  private void writeState(int version, byte[] state) throws IOException {
    byte[] header =
        ("crypten4j averaging state " + version + "\nlab\n" + PLAN.job(version) + "\n")
            .getBytes(UTF_8);
    ByteBuffer bytes =
        ByteBuffer.allocate(header.length + state.length + Integer.BYTES).put(header).put(state);
    CRC32 crc = new CRC32();
    crc.update(bytes.array(), 0, bytes.position());
    Files.write(file, bytes.putInt((int) crc.getValue()).array());
  }

  private static boolean runsARound(Ledger ledger, Message sent) {
    ledger.load();
    ledger.open(sent instanceof AveragingOpening opening ? opening : OPENING);
    ledger.submit("east", sent instanceof AveragingShare share ? share : SEEDED);
    ledger.submit("west", SPELLED);
    ledger.seal(sent instanceof AveragingSet set ? set : SET);
    return reveals(ledger);
  }

  private static boolean reveals(Ledger ledger) {
    AveragingStanding standing = ledger.standing();
    List<SampleWeightedSum> sums =
        ledger.agreeToReveal(standing.getSet().getAttempt(), List.of(standing));
    Checks.require(
        !sums.isEmpty() && standing.getSet().getSharingIdsCount() >= PLAN.minimum(),
        "a sum has enough participants");
    return true;
  }
}
