package io.crypten4j.federated.serving;

import io.crypten4j.core.ArithmeticSharedTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.GatedShares;
import io.crypten4j.core.spi.tensor.Form;
import io.crypten4j.federated.internal.WordShares;
import io.crypten4j.federated.internal.wire.ServingAnswer;
import io.crypten4j.federated.internal.wire.ServingShare;
import java.util.List;

/** Turns a batch's outputs into one server's answers. */
final class Answers {
  private Answers() {}

  static List<ServingAnswer> revealShares(Session mpc, List<List<ArithmeticSharedTensor>> queries) {
    return Purpose.of(
            "the answers to queries, and whether each overflowed",
            () -> GatedShares.reveal(mpc, queries))
        .stream()
        .map(
            shares ->
                ServingAnswer.newBuilder()
                    .setValid(shares.valid())
                    .addAllOutputs(
                        shares.outputs().stream()
                            .map(share -> message(share.form(), share.words()))
                            .toList())
                    .build())
        .toList();
  }

  private static ServingShare message(Form form, long[] words) {
    return ServingShare.newBuilder()
        .setShape(ServingMessages.shape(form.shape()))
        .setType(ServingMessages.type(form.dtype()))
        .setFractionalBits(form.scale())
        .setLowFractionalBits(form.lowScale())
        .setInfinity(form.infinity())
        .setWords(WordShares.bytes(words))
        .build();
  }
}
