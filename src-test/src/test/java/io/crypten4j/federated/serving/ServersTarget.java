package io.crypten4j.federated.serving;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.federated.internal.wire.ServingHeader;
import io.crypten4j.federated.internal.wire.ServingOffer;
import io.crypten4j.federated.internal.wire.ServingOpening;
import io.crypten4j.federated.internal.wire.ServingProposal;
import io.crypten4j.federated.internal.wire.ServingVote;
import io.crypten4j.test.fuzz.Checks;
import io.crypten4j.test.fuzz.MessageEdit;
import io.crypten4j.test.fuzz.SampleTarget;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/**
 * What one server tells another: its opening, a proposal or a vote. The class is in this package
 * because their readers are not public.
 */
public final class ServersTarget extends SampleTarget {
  private static final ServingHeader HEADER =
      ServingHeader.newBuilder()
          .setClient("ward")
          .setId(ByteString.copyFromUtf8("id"))
          .addShapes(ServingMessages.shape(Shape.of(1)))
          .build();
  private static final ServingOffer OFFER =
      ServingOffer.newBuilder()
          .setTerms(SampleService.terms().bytes())
          .setModelTag(ByteString.copyFromUtf8("tag"))
          .build();
  private static final List<Message> MESSAGES =
      List.of(
          ServingOpening.newBuilder()
              .setOffer(OFFER)
              .setServed(OFFER)
              .setSpentBytes(1)
              .setStockBytes(1)
              .build(),
          ServingProposal.newBuilder().addArrivals(HEADER).setBatchSize(1).build(),
          ServingVote.newBuilder().addHeld(true).build());

  public ServersTarget() {
    super(MESSAGES.stream().map(Message::toByteArray).toList());
  }

  @Override
  protected byte[] edited(int sample, byte[] bytes, SplittableRandom random) throws IOException {
    return MessageEdit.of(MESSAGES.get(sample).getParserForType(), bytes, random);
  }

  @Override
  protected boolean reads(int sample, byte[] bytes) {
    // Only the first server proposes.
    List<String> names =
        MESSAGES.get(sample) instanceof ServingVote
            ? List.of("reader", "sender")
            : List.of("sender", "reader");
    try {
      Session.local(
          names,
          mpc -> {
            if (mpc.party("sender").isSelf()) {
              AllToAll.revealBytes(mpc, bytes);
            } else if (MESSAGES.get(sample) instanceof ServingOpening) {
              ServingAgreement.reach(mpc, ServingOpening.getDefaultInstance()).terms();
            } else {
              takeATurn(mpc);
            }
          });
      return true;
    } catch (PeerException | ServingAgreement.Refusal e) {
      return false;
    }
  }

  private static void takeATurn(Session mpc) {
    QueryQueue queue = new QueryQueue(SampleService.OPTIONS, mpc.party(0).isSelf());
    queue.add(new Query(HEADER, List.of(new long[1])));
    try {
      Checks.require(
          new Ordering(mpc.party(0), queue, 1, 1, Optional::empty).nextBatch().size() <= 1,
          "a query runs once");
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
