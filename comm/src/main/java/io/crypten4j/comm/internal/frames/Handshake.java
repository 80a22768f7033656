package io.crypten4j.comm.internal.frames;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Job;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.failure.Failure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** States a {@link Job} in a first message, and compares a peer's with it. */
public final class Handshake {
  public static final int LINK_ID_BYTES = 16;

  /** Leaves room for what each connection adds to a hello. */
  private static final int MAX_HELLO_BYTES = Frames.MAX_BYTES - 128;

  private Handshake() {}

  public static Hello hello(Job job, NetworkOptions options) {
    Hello hello =
        start(options)
            .setJobId(job.id())
            .addAllMembers(job.members())
            .putAllTerms(job.terms())
            .build();
    if (hello.getSerializedSize() > MAX_HELLO_BYTES) {
      throw new IllegalArgumentException(
          "the job's terms take %s bytes; at most %s fit"
              .formatted(hello.getSerializedSize(), MAX_HELLO_BYTES));
    }
    return hello;
  }

  public static Hello withdrawal(Job job, NetworkOptions options) {
    return hello(job, options).toBuilder().setWithdrawn(true).build();
  }

  public static Hello offer(NetworkOptions options) {
    return start(options).setOffer(true).build();
  }

  public static Job job(Hello hello) {
    return Job.of(hello.getJobId(), hello.getMembersList()).withTerms(hello.getTermsMap());
  }

  public static void checkMembers(Cluster cluster, Job job, String required) {
    for (String name : job.members()) {
      cluster.member(name);
    }
    if (!job.members().contains(required)) {
      throw new IllegalArgumentException(
          "%s is not in job '%s', whose members are %s"
              .formatted(required, job.id(), job.members()));
    }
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

  private static Hello.Builder start(NetworkOptions options) {
    return Hello.newBuilder()
        .setWireVersion(Frames.WIRE_VERSION)
        .setSilenceTimeoutMillis(options.silenceTimeout().toMillis());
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
