package io.crypten4j.federated.averaging;

import com.google.protobuf.ByteString;
import io.crypten4j.core.internal.random.Prg;
import io.crypten4j.federated.internal.WordShares;
import io.crypten4j.federated.internal.wire.AveragingAttempt;
import io.crypten4j.federated.internal.wire.AveragingShare;
import java.util.List;

/** An update's shares, under one fresh id that keeps them apart from any other splitting's. */
final class Sharing {
  static final int ID_BYTES = Prg.KEY_BYTES;

  private Sharing() {}

  static List<AveragingShare> split(AveragingAttempt attempt, long[] words, int count) {
    AveragingShare.Builder share =
        AveragingShare.newBuilder()
            .setAttempt(attempt)
            .setSharingId(ByteString.copyFrom(Prg.freshKey()));
    return WordShares.split(words, count).stream()
        .map(part -> share.setWords(part).build())
        .toList();
  }
}
