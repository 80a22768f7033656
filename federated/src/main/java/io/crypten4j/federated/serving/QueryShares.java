package io.crypten4j.federated.serving;

import com.google.protobuf.ByteString;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.spi.tensor.Form;
import io.crypten4j.federated.internal.WordShares;
import io.crypten4j.federated.internal.wire.ServingInput;
import io.crypten4j.federated.internal.wire.ServingQuery;
import io.crypten4j.federated.internal.wire.ServingShape;
import io.crypten4j.federated.internal.wire.ServingShare;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** A client's arithmetic: inputs into shares, and shares into outputs. */
final class QueryShares {
  private static final SecureRandom RANDOM = new SecureRandom();

  private QueryShares() {}

  /** One query for each server, under a fresh id. */
  static List<ServingQuery> split(Terms terms, Map<String, PlainTensor> inputs, int servers) {
    List<PlainTensor> ordered = ordered(terms, inputs);
    ByteString id = random(ServingMessages.ID_BYTES);
    List<ServingQuery.Builder> queries =
        Stream.generate(() -> ServingQuery.newBuilder().setId(id).setTermsHash(terms.fingerprint()))
            .limit(servers)
            .toList();
    for (int i = 0; i < ordered.size(); i++) {
      long[] words = new InputWords(terms.inputs().get(i)).encode(ordered.get(i));
      List<ByteString> shares = WordShares.split(words, servers);
      ServingShape shape = ServingMessages.shape(ordered.get(i).shape());
      for (int rank = 0; rank < servers; rank++) {
        queries
            .get(rank)
            .addInputs(ServingShare.newBuilder().setShape(shape).setWords(shares.get(rank)));
      }
    }
    return queries.stream().map(ServingQuery.Builder::build).toList();
  }

  /** The inputs in the order of the terms, which they must fit. */
  private static List<PlainTensor> ordered(Terms terms, Map<String, PlainTensor> inputs) {
    List<String> names = terms.inputs().stream().map(ServingInput::getName).toList();
    if (!inputs.keySet().equals(Set.copyOf(names))) {
      throw new IllegalArgumentException(
          "the model's inputs are %s, but the query has %s"
              .formatted(names, inputs.keySet().stream().sorted().toList()));
    }
    List<PlainTensor> ordered =
        names.stream().map(name -> Objects.requireNonNull(inputs.get(name))).toList();
    terms.check(ordered.stream().map(values -> ServingMessages.shape(values.shape())).toList());
    return ordered;
  }

  /** The tensor that all servers' shares add up to. */
  static PlainTensor join(List<ServingShare> shares) {
    ServingShare header = shares.get(0).toBuilder().clearWords().build();
    Form form =
        new Form(
            ServingMessages.shape(header.getShape()),
            ServingMessages.dtype(header.getType()),
            header.getFractionalBits(),
            header.getLowFractionalBits(),
            false,
            header.getInfinity());
    long[] sum = new long[shares.get(0).getWords().size() / Long.BYTES];
    for (ServingShare share : shares) {
      if (!share.toBuilder().clearWords().build().equals(header)
          || share.getWords().size() != form.words() * Long.BYTES) {
        throw new IllegalArgumentException("the shares of an output do not match");
      }
      WordShares.add(sum, share.getWords());
    }
    if (form.dtype() == DType.BOOL && Arrays.stream(sum).anyMatch(word -> word >>> 1 != 0)) {
      throw new IllegalArgumentException("the shares of an output give no booleans");
    }
    return form.decode(sum);
  }

  private static ByteString random(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return ByteString.copyFrom(bytes);
  }
}
