package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.Job;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.internal.Wire.Control;
import io.crypten4j.comm.internal.Wire.Hello;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** States a {@link Job} in a first message, and compares a peer's with it. */
public final class Handshake {
  private Handshake() {}

  public static Control hello(Job job, NetworkOptions options) {
    Hello.Builder hello =
        Hello.newBuilder()
            .setWireVersion(Frames.WIRE_VERSION)
            .setJobId(job.id())
            .addAllMembers(job.members())
            .putAllTerms(job.terms())
            .setSilenceTimeoutMillis(options.silenceTimeout().toMillis());
    Control control = Control.newBuilder().setHello(hello).build();
    int max = Frames.MAX_BYTES - Frames.HEADER_BYTES;
    if (control.getSerializedSize() > max) {
      throw new IllegalArgumentException(
          "the job's terms take %s bytes; at most %s fit"
              .formatted(control.getSerializedSize(), max));
    }
    return control;
  }

  public static Control withdrawal(Job job, NetworkOptions options) {
    Control.Builder control = hello(job, options).toBuilder();
    control.getHelloBuilder().setWithdrawn(true);
    return control.build();
  }

  public static Job job(Hello hello) {
    return Job.of(hello.getJobId(), hello.getMembersList()).withTerms(hello.getTermsMap());
  }

  public static Optional<Failure> compareVersion(String self, String peer, Hello hello) {
    return compare("the wire version", self, Frames.WIRE_VERSION, peer, hello.getWireVersion());
  }

  /** The first difference between the job as {@code holder} has it and the peer's. */
  public static Optional<Failure> compare(String holder, Job job, String peer, Hello hello) {
    List<String> members = List.copyOf(hello.getMembersList());
    return compareVersion(holder, peer, hello)
        .or(() -> compare("the job id", holder, job.id(), peer, hello.getJobId()))
        .or(() -> hello.getWithdrawn() ? Optional.of(Failure.withdrew(peer)) : Optional.empty())
        .or(() -> compare("the members", holder, job.members(), peer, members))
        .or(() -> compareTerms(holder, job.terms(), peer, hello.getTermsMap()));
  }

  private static Optional<Failure> compareTerms(
      String holder, Map<String, String> ours, String peer, Map<String, String> theirs) {
    TreeSet<String> terms = new TreeSet<>(ours.keySet());
    terms.addAll(theirs.keySet());
    return terms.stream()
        .flatMap(term -> compare(term, holder, ours.get(term), peer, theirs.get(term)).stream())
        .findFirst();
  }

  private static Optional<Failure> compare(
      String what, String holder, @Nullable Object ours, String peer, @Nullable Object theirs) {
    if (ours != null && ours.equals(theirs)) {
      return Optional.empty();
    }
    String message =
        "%s and %s disagree on %s: %s has %s, %s has %s"
            .formatted(holder, peer, what, holder, show(ours), peer, show(theirs));
    return Optional.of(new Failure(peer, Failure.printable(message), true));
  }

  private static String show(@Nullable Object value) {
    return value == null ? "none" : "'" + value + "'";
  }
}
