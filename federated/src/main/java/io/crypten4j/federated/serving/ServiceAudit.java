package io.crypten4j.federated.serving;

import io.crypten4j.comm.Cluster;
import io.crypten4j.core.DType;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Audit;
import io.crypten4j.core.spi.audit.DisclosureKind;
import io.crypten4j.core.spi.audit.JobAudit;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.wire.ServingAnswer;
import io.crypten4j.federated.internal.wire.ServingShare;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a service adds to an audit record, beside what its servers' session writes there. */
record ServiceAudit(JobAudit job, String self, List<String> servers) {
  /** Enters the members, with their fingerprints. */
  static ServiceAudit of(Optional<Audit> audit, String self, Roster roster, String job) {
    Cluster cluster = roster.cluster();
    return new ServiceAudit(
        JobAudit.enterMembers(audit, self, cluster).named(job), self, cluster.parties());
  }

  /** A server's shares of an answer, before the client can collect them. */
  static void answer(Session mpc, Query query, ServingAnswer answer) {
    List<String> client = List.of(query.header.getClient());
    for (ServingShare output : answer.getOutputsList()) {
      Context.of(mpc)
          .audit()
          .disclose(
              DisclosureKind.ANSWER,
              null,
              client,
              ServingMessages.dtype(output.getType()),
              ServingMessages.shape(output.getShape()));
    }
  }

  void agreed(Terms terms) {
    job.agreed(Map.of("terms", terms.fingerprint()));
  }

  /** Each of these may read the terms and its own quota, and ask. */
  void clients(Roster roster, List<String> names) {
    if (job.isKept()) {
      names.forEach(name -> job.member(name, "client", roster.client(name).fingerprint()));
    }
  }

  /** A client's inputs, before any share of them leaves. */
  void query(Collection<PlainTensor> inputs) {
    inputs.forEach(
        input -> job.disclose(DisclosureKind.QUERY, self, servers, input.dtype(), input.shape()));
  }

  /**
   * What a client has been told. The zeros after an overflow count too, or the record would show
   * that bit, which is the client's alone.
   */
  void answered(Collection<PlainTensor> outputs) {
    job.disclose(DisclosureKind.OVERFLOW, null, List.of(self), DType.BOOL, Shape.of(1));
    outputs.forEach(
        output ->
            job.disclose(
                DisclosureKind.ANSWER, null, List.of(self), output.dtype(), output.shape()));
  }
}
