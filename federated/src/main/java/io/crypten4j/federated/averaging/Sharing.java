package io.crypten4j.federated.averaging;

import com.google.protobuf.ByteString;
import io.crypten4j.core.internal.random.Prg;
import io.crypten4j.federated.internal.wire.AveragingAttempt;
import io.crypten4j.federated.internal.wire.AveragingShare;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;

/** Additive shares of ring words, as they are sent. */
final class Sharing {
  static final int ID_BYTES = Prg.KEY_BYTES;

  private Sharing() {}

  static List<AveragingShare> split(AveragingAttempt attempt, long[] words, int count) {
    AveragingShare.Builder share =
        AveragingShare.newBuilder()
            .setAttempt(attempt)
            .setSharingId(ByteString.copyFrom(Prg.freshKey()));
    List<AveragingShare> shares = new ArrayList<>();
    Prg masks = new Prg(Prg.freshKey());
    long[] rest = words.clone();
    long[] mask = new long[words.length];
    for (int stream = 1; stream < count; stream++) {
      masks.stream(stream).next(mask, mask.length);
      for (int i = 0; i < rest.length; i++) {
        rest[i] -= mask[i];
      }
      shares.add(share.setWords(bytes(mask)).build());
    }
    shares.add(share.setWords(bytes(rest)).build());
    return shares;
  }

  static void add(long[] sum, ByteString share) {
    LongBuffer words = share.asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    for (int i = 0; i < sum.length; i++) {
      sum[i] += words.get(i);
    }
  }

  static ByteString bytes(long[] words) {
    ByteBuffer bytes = ByteBuffer.allocate(words.length * Long.BYTES);
    bytes.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().put(words);
    return ByteString.copyFrom(bytes);
  }
}
