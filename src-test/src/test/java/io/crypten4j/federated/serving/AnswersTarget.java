package io.crypten4j.federated.serving;

import io.crypten4j.comm.PeerException;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.federated.internal.WordShares;
import io.crypten4j.federated.internal.wire.ServingReading;
import io.crypten4j.federated.internal.wire.ServingShare;
import io.crypten4j.federated.internal.wire.ServingTerms;
import io.crypten4j.federated.internal.wire.ServingType;
import io.crypten4j.nn.spi.OutputCoding;
import io.crypten4j.test.fuzz.Checks;
import io.crypten4j.test.fuzz.Inputs;
import io.crypten4j.test.fuzz.MessageEdit;
import io.crypten4j.test.fuzz.SampleTarget;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/**
 * What a client reads: the terms, and the shares of an output. The class is in this package because
 * their readers are not public.
 */
public final class AnswersTarget extends SampleTarget {
  public AnswersTarget() {
    super(
        List.of(
            SampleService.terms().bytes().toByteArray(),
            share(ServingType.SERVING_TYPE_REAL, 4)
                .setFractionalBits(16)
                .setLowFractionalBits(40)
                .setInfinity(1e9)
                .build()
                .toByteArray(),
            share(ServingType.SERVING_TYPE_INT, 2).build().toByteArray(),
            share(ServingType.SERVING_TYPE_BOOL, 2).build().toByteArray()));
  }

  private static ServingShare.Builder share(ServingType type, int words) {
    return ServingShare.newBuilder()
        .setShape(ServingMessages.shape(Shape.of(1, 2)))
        .setType(type)
        .setWords(WordShares.bytes(new long[words]));
  }

  @Override
  protected byte[] edited(int sample, byte[] bytes, SplittableRandom random) throws IOException {
    return MessageEdit.of(
        sample == 0 ? ServingTerms.parser() : ServingShare.parser(), bytes, random);
  }

  @Override
  protected boolean reads(int sample, byte[] bytes) throws IOException {
    if (sample == 0) {
      return asksUnder(bytes);
    }
    Optional<ServingShare> share = Inputs.message(ServingShare.parser(), bytes);
    return share.isPresent() && joins(share.get());
  }

  private static boolean asksUnder(byte[] described) throws IOException {
    Terms terms;
    try {
      terms = Terms.parse(described, "owner");
    } catch (PeerException e) {
      return false;
    }
    terms.inputs().forEach(Terms::range);
    terms.outputs(ServingReading.SERVING_READING_TEXTS);
    return Checks.refusable(
        () -> QueryShares.split(terms, SampleService.zeros(terms), 2), "the input", "the query");
  }

  /** The client takes any refusal for the servers' failure. */
  private static boolean joins(ServingShare share) throws IOException {
    return Checks.refusable(
        () -> {
          PlainTensor output = QueryShares.join(List.of(share, share));
          Checks.requireWellFormed(output);
          Checks.refusable(() -> OutputCoding.texts(output), "no output of texts");
        });
  }
}
