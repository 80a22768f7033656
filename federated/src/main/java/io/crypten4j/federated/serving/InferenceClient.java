package io.crypten4j.federated.serving;

import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.federated.AttestationException;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.AttestedChannel;
import io.crypten4j.federated.internal.CallFailures;
import io.crypten4j.federated.internal.Policy;
import io.crypten4j.federated.internal.wire.ServingAnswer;
import io.crypten4j.federated.internal.wire.ServingCoding;
import io.crypten4j.federated.internal.wire.ServingEmpty;
import io.crypten4j.federated.internal.wire.ServingGrpc;
import io.crypten4j.federated.internal.wire.ServingInput;
import io.crypten4j.federated.internal.wire.ServingQuery;
import io.crypten4j.federated.internal.wire.ServingQuota;
import io.crypten4j.federated.internal.wire.ServingReading;
import io.crypten4j.federated.internal.wire.ServingShare;
import io.crypten4j.federated.internal.wire.ServingTicket;
import io.crypten4j.nn.onnx.OnnxTexts;
import io.crypten4j.nn.spi.OutputCoding;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * Asks a private inference service. It splits each query into a share for each server, and alone
 * puts the answer together. Many threads may use one client. It outlasts a restart of any member,
 * and attests a restarted server anew.
 */
public final class InferenceClient implements AutoCloseable {
  private static final Duration WITHDRAWAL = Duration.ofSeconds(2);

  private final Terms terms;
  private final List<String> servers;
  private final List<AttestedChannel> connections;
  private final Duration timeout;
  private final ServiceAudit audit;

  private InferenceClient(
      Terms terms,
      List<String> servers,
      List<AttestedChannel> connections,
      Duration timeout,
      ServiceAudit audit) {
    this.audit = audit;
    this.terms = terms;
    this.servers = servers;
    this.connections = connections;
    this.timeout = timeout;
  }

  /**
   * Reads the service's terms, and checks that every server attests them.
   *
   * @throws AttestationException if one does not, or the terms are not those demanded
   */
  public static InferenceClient connect(Roster roster, MemberKey key, ClientOptions options) {
    if (!roster.clients().contains(key.name())) {
      throw new IllegalArgumentException(key.name() + " is not one of the roster's clients");
    }
    try {
      return attest(roster, key, options);
    } catch (PeerException e) {
      throw explained(e);
    }
  }

  private static PeerException explained(PeerException failure) {
    if (!CallFailures.mayPass(failure)) {
      return failure;
    }
    PeerException passing =
        new AskAgainException(failure.peer(), failure.getMessage() + "; ask again later");
    passing.initCause(failure);
    return passing;
  }

  private static InferenceClient attest(Roster roster, MemberKey key, ClientOptions options) {
    List<String> servers = roster.cluster().parties();
    ServiceAudit audit = ServiceAudit.of(options.audit(), key.name(), roster, options.job());
    audit.clients(roster, List.of(key.name()));
    Terms terms = terms(roster, key, servers.get(0), options);
    Policy policy = new Policy(terms.attestedJob(), options.code(), false);
    List<AttestedChannel> connections =
        servers.stream()
            .map(
                name ->
                    AttestedChannel.to(
                        roster,
                        key,
                        name,
                        policy,
                        ServingMessages.messageBytes(2 * ServingMessages.MAX_WORDS)))
            .toList();
    try {
      connections.forEach(connection -> connection.attest(options.timeout()));
      audit.agreed(terms);
    } catch (RuntimeException e) {
      connections.forEach(AttestedChannel::close);
      throw e;
    }
    return new InferenceClient(terms, servers, connections, options.timeout(), audit);
  }

  private static Terms terms(Roster roster, MemberKey key, String server, ClientOptions options) {
    byte[] described =
        AttestedChannel.askUnattested(
            roster,
            key,
            server,
            options.timeout(),
            channel ->
                ServingGrpc.newBlockingStub(channel)
                    .describe(ServingEmpty.getDefaultInstance())
                    .getTerms()
                    .toByteArray());
    Terms terms = Terms.parse(described, server);
    if (!terms.message().getJob().equals(options.job())) {
      throw new AttestationException(server, "is for another job than '" + options.job() + "'");
    }
    if (options.terms() != null && !options.terms().equals(terms.fingerprint())) {
      throw new AttestationException(
          server, "is for the terms " + terms.fingerprint() + ", not " + options.terms());
    }
    return terms;
  }

  /** The hash of the terms that all servers attested: see {@link InferenceServer#fingerprint}. */
  public String fingerprint() {
    return terms.fingerprint();
  }

  /** The model's inputs in order, each with the range outside which a query is refused. */
  public Map<String, InputRange> ranges() {
    Map<String, InputRange> ranges = new LinkedHashMap<>();
    terms.inputs().forEach(input -> ranges.put(input.getName(), Terms.range(input)));
    return ranges;
  }

  /** The names of the model's outputs, in order. */
  public List<String> outputs() {
    return terms.outputs(
        ServingReading.SERVING_READING_NUMBERS, ServingReading.SERVING_READING_TEXTS);
  }

  /** The names of the inputs that are texts, to be given as {@link OnnxTexts#input} makes them. */
  public List<String> textInputs() {
    return terms.inputs().stream()
        .filter(input -> input.getCoding() == ServingCoding.SERVING_CODING_TEXTS)
        .map(ServingInput::getName)
        .toList();
  }

  /** The names of the outputs that are texts, which {@link OnnxTexts#output} reads. */
  public List<String> textOutputs() {
    return terms.outputs(ServingReading.SERVING_READING_TEXTS);
  }

  /** This client's quota, as the model's owner counts it now. */
  public Quota quota() {
    ServingQuota quota =
        call(
            servers.indexOf(terms.message().getOwner()),
            timeout,
            server -> server.quota(ServingEmpty.getDefaultInstance()));
    return new Quota(quota.getLimit(), quota.getUsed());
  }

  /**
   * The model's outputs by name, for inputs by name. The servers learn the inputs' shapes.
   *
   * @throws IllegalArgumentException if the inputs do not fit the model, or a value is not in its
   *     input's {@linkplain #ranges range}; no share is then sent. Also for a row that a classical
   *     model rejects
   * @throws OverflowException if the model overflows on these inputs
   * @throws QuotaExceededException if the {@link #quota} has too few rows left
   * @throws AskAgainException if a member is away, or a server has no room now
   * @throws PeerException if the service has ended, no longer lists this client, or fails
   *     attestation after a restart
   */
  public Map<String, PlainTensor> query(Map<String, PlainTensor> inputs) {
    List<ServingQuery> shares = QueryShares.split(terms, inputs, servers.size());
    ServingTicket ticket = ServingTicket.newBuilder().setId(shares.get(0).getId()).build();
    List<ServingAnswer> answers = new ArrayList<>();
    audit.query(inputs.values());
    try {
      // The first server comes last, since it proposes a query as soon as it has it.
      for (int rank = servers.size() - 1; rank >= 0; rank--) {
        ServingQuery share = shares.get(rank);
        call(rank, timeout, server -> server.submit(share));
      }
      for (int rank = 0; rank < servers.size(); rank++) {
        answers.add(collect(rank, ticket));
      }
    } catch (RuntimeException e) {
      withdraw(ticket);
      throw e;
    }
    Map<String, PlainTensor> outputs = new LinkedHashMap<>();
    for (int output = 0; output < terms.message().getOutputsCount(); output++) {
      outputs.put(terms.message().getOutputs(output), join(answers, output));
    }
    audit.answered(outputs.values());
    if (answers.stream().mapToLong(ServingAnswer::getValid).sum() == 0) {
      throw new OverflowException(
          "the model overflowed on this query, so it has no answer. To find the place, its owner can run it on like inputs with the simulate protocol");
    }
    for (String name : terms.outputs(ServingReading.SERVING_READING_REJECTIONS)) {
      OutputCoding.requireNoneRejected(Objects.requireNonNull(outputs.remove(name)));
    }
    return outputs;
  }

  private ServingAnswer collect(int rank, ServingTicket ticket) {
    ServingAnswer answer = call(rank, timeout, server -> server.collect(ticket));
    String member = answer.getEndedBy();
    if (!member.isEmpty()) {
      throw new PeerException(member, "the service has ended: " + member + " stopped or failed");
    }
    return answer;
  }

  private PlainTensor join(List<ServingAnswer> answers, int output) {
    try {
      List<ServingShare> shares = answers.stream().map(one -> one.getOutputs(output)).toList();
      return QueryShares.join(shares);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new PeerException(servers.get(0), "the answers of " + servers + " do not fit together");
    }
  }

  private void withdraw(ServingTicket ticket) {
    for (int rank = 0; rank < servers.size(); rank++) {
      try {
        call(rank, WITHDRAWAL, server -> server.withdraw(ticket));
      } catch (PeerException | IllegalStateException ignored) {
        // What is left at a server that cannot be reached expires there.
      }
    }
  }

  private <T> T call(int rank, Duration time, Function<ServingGrpc.ServingBlockingStub, T> rpc) {
    String server = servers.get(rank);
    try {
      return connections
          .get(rank)
          .call(time, channel -> rpc.apply(ServingGrpc.newBlockingStub(channel)));
    } catch (StatusRuntimeException e) {
      String message = server + " refused the query: " + e.getStatus().getDescription();
      throw switch (e.getStatus().getCode()) {
        case INVALID_ARGUMENT -> new IllegalArgumentException(message, e);
        case FAILED_PRECONDITION -> new QuotaExceededException(message);
        case RESOURCE_EXHAUSTED -> new QueueFullException(server, message);
        case ABORTED, NOT_FOUND ->
            new AskAgainException(
                Absence.member(e).orElse(server),
                message.contains("ask again") ? message : message + "; ask again");
        default -> new PeerException(server, message);
      };
    } catch (PeerException e) {
      throw explained(e);
    }
  }

  /** Drops the connections. Queries under way fail, and the service goes on. */
  @Override
  public void close() {
    connections.forEach(AttestedChannel::close);
  }
}
