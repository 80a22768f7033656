package io.crypten4j.federated.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.Optional;

/** The refusal that says which member the service is waiting for. */
final class Absence {
  private static final Metadata.Key<byte[]> MEMBER =
      Metadata.Key.of("crypten-away-bin", Metadata.BINARY_BYTE_MARSHALLER);

  private Absence() {}

  static StatusRuntimeException of(String member) {
    Metadata trailers = new Metadata();
    trailers.put(MEMBER, member.getBytes(UTF_8));
    return Status.ABORTED
        .withDescription("the service is waiting for " + member + " to return; ask again later")
        .asRuntimeException(trailers);
  }

  static Optional<String> member(StatusRuntimeException refusal) {
    return Optional.ofNullable(refusal.getTrailers())
        .map(trailers -> trailers.get(MEMBER))
        .map(name -> new String(name, UTF_8));
  }
}
