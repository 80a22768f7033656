package io.crypten4j.federated.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.federated.AttestationException;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.internal.AttestedChannel;
import io.crypten4j.federated.internal.AttestedServer;
import io.crypten4j.federated.internal.Policy;
import io.crypten4j.federated.internal.WordShares;
import io.crypten4j.federated.internal.wire.ServingAnswer;
import io.crypten4j.federated.internal.wire.ServingEmpty;
import io.crypten4j.federated.internal.wire.ServingGrpc;
import io.crypten4j.federated.internal.wire.ServingQuery;
import io.crypten4j.federated.internal.wire.ServingShare;
import io.crypten4j.federated.internal.wire.ServingTicket;
import io.crypten4j.nn.onnx.OnnxModel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServingTest {
  private static final ServerOptions OPTIONS = ServerOptions.forJob("test");
  private static final ClientOptions DEMANDS = ClientOptions.forJob("test");
  private static final InputRange RANGE = new InputRange(-2, 3);
  private static final Executor NEW_THREAD = task -> new Thread(task).start();
  private static final List<String> CLIENTS = List.of("ann", "bob");

  @TempDir Path folder;
  private LoopbackRoster local =
      LoopbackRoster.create(List.of("owner", "helper"), "dealer", CLIENTS);
  private final List<AutoCloseable> open = new ArrayList<>();
  private String job = "";

  @AfterEach
  void closeAll() throws Exception {
    for (int i = open.size() - 1; i >= 0; i--) {
      open.get(i).close();
    }
  }

  @Test
  void answersAreRightAndWeightsAreOpenedOnce() {
    Path model = Models.perceptron(folder);
    String input = OnnxModel.read(model).inputs().get(0).name();
    InferenceServer owner = start(model, OPTIONS).servers().get(0);
    InferenceClient ann = client("ann");
    Random random = new Random(2);
    long bytes = 0;
    for (int i = 0; i < 3; i++) {
      PlainTensor x = PlainTensor.of(random.doubles(64).toArray(), Shape.of(1, Models.WIDTH));
      long before = owner.cost().bytes();
      assertThat(only(ann.query(Map.of(input, x))).toDoubles())
          .containsExactly(Models.plain(model, x), within(1e-3));
      bytes = owner.cost().bytes() - before;
    }
    assertThat(bytes).isLessThan(Models.WIDTH * 200L * Long.BYTES);
  }

  private List<CompletableFuture<double[]>> askFromTwoClients(
      int count, IntFunction<double[][]> query) {
    List<InferenceClient> clients = List.of(client("ann"), client("bob"));
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                CompletableFuture.supplyAsync(
                    () -> ask(clients.get(i % 2), query.apply(i)), NEW_THREAD))
        .toList();
  }

  @Test
  void oneClientsOverflowFailsNoOtherQueryAndSmallInputsKeepTheirDigits() {
    Path squares = Models.operator(folder, "Mul", 2, Models.FLOAT, List.of(-1, 2));
    start(ServedModel.of(squares).withRange(new InputRange(-1e6, 1e6)), OPTIONS);
    List<CompletableFuture<double[]>> answers =
        askFromTwoClients(12, i -> new double[][] {{3e-4, i % 2 == 0 ? i : 9e5}});
    for (int i = 0; i < answers.size(); i++) {
      if (i % 2 == 0) {
        assertThat(answers.get(i).join()).containsExactly(new double[] {9e-8, i * i}, within(1e-9));
      } else {
        assertThatThrownBy(answers.get(i)::join)
            .hasCauseInstanceOf(OverflowException.class)
            .hasMessageContaining("simulate");
      }
    }
  }

  @Test
  void noServerCanTellAnOverflowAndItsClientGetsOnlyZeros() {
    Path squares = Models.operator(folder, "Mul", 2, Models.FLOAT, List.of(-1, 2));
    InferenceServer owner =
        start(ServedModel.of(squares).withRange(new InputRange(-1e6, 1e6)), OPTIONS)
            .servers()
            .get(0);
    List<Long> dealt = new ArrayList<>();
    for (int id = 0; id < 3; id++) {
      boolean overflows = id == 2;
      long[] words = {3L << 32, (overflows ? 900_000L : 2L) << 32};
      long before = owner.cost().dealerBytes();
      submit("ann", "helper", query(id, Shape.of(1, 2), new long[2]));
      submit("ann", "owner", query(id, Shape.of(1, 2), words));
      List<ServingAnswer> answers =
          List.of(answer("ann", "owner", id), answer("ann", "helper", id));
      dealt.add(owner.cost().dealerBytes() - before);
      assertThat(answers).extracting(ServingAnswer::getValid).doesNotContain(0L, 1L);
      assertThat(answers.get(0).getValid() + answers.get(1).getValid())
          .isEqualTo(overflows ? 0 : 1);
      assertThat(
              QueryShares.join(answers.stream().map(one -> one.getOutputs(0)).toList()).toDoubles())
          .containsExactly(overflows ? new double[2] : new double[] {9, 4}, within(1e-9));
    }
    assertThat(dealt.get(2)).isPositive().isEqualTo(dealt.get(1));
  }

  @Test
  void aModelThatMixesItsRowsNeverMixesClientsAndABadShapeHarmsNobody() {
    start(Models.operator(folder, "MatMul", 2, Models.FLOAT, List.of(-1, 2)), OPTIONS);
    List<CompletableFuture<double[]>> answers =
        askFromTwoClients(
            18, i -> i % 3 == 0 ? new double[3][2] : new double[][] {{i / 8.0, 1}, {0, 1}});
    for (int i = 0; i < answers.size(); i++) {
      if (i % 3 == 0) {
        assertThatThrownBy(answers.get(i)::join)
            .hasCauseInstanceOf(IllegalArgumentException.class)
            .hasMessageContaining("cannot run on these shapes");
      } else {
        assertThat(answers.get(i).join())
            .containsExactly(new double[] {i * i / 64.0, i / 8.0 + 1, 0, 1}, within(1e-3));
      }
    }
  }

  @Test
  void extremeWordsAreClampedAndOnlyTheAskerGetsTheAnswer() {
    start(Models.operator(folder, "Identity", 1, Models.INT64, List.of(1, 6)), OPTIONS);
    long[] words = {Long.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE - 2, 1L << 62, -99, 1};
    Shape shape = Shape.of(1, 6);
    submit("ann", "helper", query(1, shape, new long[6]));
    submit("ann", "owner", query(1, shape, words));
    assertThatThrownBy(() -> collect("bob", "owner", 1)).hasMessageContaining("NOT_FOUND");
    assertThatThrownBy(() -> collect("helper", "owner", 1))
        .hasMessageContaining("PERMISSION_DENIED");
    long[] answer =
        QueryShares.join(List.of(collect("ann", "owner", 1), collect("ann", "helper", 1)))
            .toLongs();
    assertThat(answer).containsOnly(-2, 3, 1).endsWith(3, -2, 1);
    assertThatThrownBy(() -> collect("ann", "owner", 1)).hasMessageContaining("NOT_FOUND");
    assertThatThrownBy(() -> ask(client("bob"), new double[1][6])).hasMessageContaining("is REAL");
  }

  @Test
  void badQueriesAreRefusedAndTheServiceGoesOn() {
    start(negation(), OPTIONS.withQueueLength(1).withQueriesPerClient(2));
    Shape row = Shape.of(1, 2);
    assertThatThrownBy(() -> submit("ann", "owner", query(1, Shape.of(1, 3), new long[3])))
        .hasMessageContainingAll("INVALID_ARGUMENT", "[1, 3]", "[1 to 1024, 2]");
    assertThatThrownBy(() -> submit("ann", "owner", query(1, Shape.of(1025, 2), new long[2050])))
        .hasMessageContaining("INVALID_ARGUMENT");
    assertThatThrownBy(() -> submit("ann", "owner", query(1, row, new long[1])))
        .hasMessageContaining("8 for each element");

    ServingQuery stale =
        query(1, row, new long[2]).toBuilder().setTermsHash("0".repeat(64)).build();
    assertThatThrownBy(() -> submit("ann", "owner", stale)).hasMessageContaining("other terms");
    assertThatThrownBy(
            () -> call("ann", "owner", stub -> stub.stop(ServingEmpty.getDefaultInstance())))
        .hasMessageContaining("only a server may stop");
    submit("ann", "helper", query(2, row, new long[2]));
    assertThatThrownBy(() -> submit("ann", "helper", query(2, row, new long[2])))
        .hasMessageContaining("ALREADY_EXISTS");
    submit("ann", "owner", query(2, Shape.of(2, 2), new long[4]));
    assertThatThrownBy(() -> collect("ann", "owner", 2)).hasMessageContaining("other shapes");
    submit("bob", "owner", query(2, row, new long[2]));
    assertThatThrownBy(() -> collect("bob", "owner", 2)).hasMessageContaining("does not hold");

    submit("ann", "helper", query(3, row, new long[2]));
    assertThatThrownBy(() -> ask(client("ann"), new double[1][2]))
        .isInstanceOf(QueueFullException.class)
        .hasMessageContaining("full for ann");

    InferenceClient bob = client("bob");
    assertThatThrownBy(() -> ask(bob, new double[][] {{0, Double.NaN}}))
        .hasMessageContaining("not finite at index [0, 1]");
    assertThatThrownBy(() -> bob.query(Map.of())).hasMessageContaining("inputs are [x]");
    assertThat(ask(bob, new double[][] {{1.5, 3}})).containsExactly(-1.5, -3);
  }

  @Test
  void aValueOutsideTheRangeIsRefusedWithoutItsValueAndWithoutAServer() {
    LocalService service = start(negation(), OPTIONS);
    InferenceClient ann = client("ann");
    // With the servers gone, an attempt to send a share would be a PeerException.
    service.servers().forEach(InferenceServer::close);
    double infinity = Double.POSITIVE_INFINITY;
    for (double value :
        new double[] {Math.nextUp(3.0), -2.001, 77, 1e300, infinity, -infinity, Double.NaN}) {
      assertThatThrownBy(() -> ask(ann, new double[][] {{0, 0}, {value, 0}}))
          .isExactlyInstanceOf(IllegalArgumentException.class)
          .hasMessage(
              "the input 'x' is %s at index [1, 0]; the service takes values from -2.0 to 3.0",
              Double.isFinite(value) ? "out of range" : "not finite");
    }
  }

  @Test
  void integersAndBitsOutsideTheRangeAreRefused() {
    for (int type : new int[] {Models.INT64, Models.BOOL}) {
      Path model = Models.operator(folder, "Identity", 1, type, List.of(2));
      Terms terms =
          Terms.of(ServedModel.of(model).withRange(RANGE), OnnxModel.read(model), "owner", OPTIONS);
      long above = type == Models.BOOL ? 2 : 4;
      for (long value : new long[] {above, -3, Long.MAX_VALUE, Long.MIN_VALUE}) {
        Map<String, PlainTensor> inputs =
            Map.of("x", PlainTensor.of(new long[] {above - 1, value}, Shape.of(2)));
        assertThatThrownBy(() -> QueryShares.split(terms, inputs, 2))
            .hasMessageContaining("'x' is out of range at index [1]");
      }
    }
  }

  @Test
  void theEndsOfARangeAreAnsweredAlsoAsFloat32() {
    InputRange range = new InputRange(-0.3, 0.1);
    start(ServedModel.of(negation()).withRange(range), OPTIONS);
    InferenceClient ann = client("ann");
    assertThat(ann.ranges()).isEqualTo(Map.of("x", range));
    assertThat(ask(ann, new double[][] {{-0.3, 0.1}, {-0.3f, 0.1f}}))
        .containsExactly(new double[] {0.3, -0.1, 0.3, -0.1}, within(1e-9));
  }

  @Test
  void theServersClampTheRealsOfAClientThatCheats() {
    start(negation(), OPTIONS);
    long one = 1L << 32;
    Shape shape = Shape.of(2, 2);
    submit("ann", "helper", query(1, shape, new long[4]));
    submit("ann", "owner", query(1, shape, new long[] {77 * one, -9 * one, 1L << 62, one}));
    PlainTensor answer =
        QueryShares.join(List.of(collect("ann", "owner", 1), collect("ann", "helper", 1)));
    assertThat(answer.toDoubles()).containsExactly(-3, 2, -3, -1);
  }

  @Test
  void aHalfSentQueryExpires() {
    start(
        negation(),
        OPTIONS.withQueueLength(4).withQueriesPerClient(1).withExpiry(Duration.ofMillis(300)));
    submit("ann", "helper", query(1, Shape.of(1, 2), new long[2]));
    assertThatThrownBy(() -> collect("ann", "helper", 1)).hasMessageContaining("expired");
    submit("ann", "helper", query(2, Shape.of(1, 2), new long[2]));
  }

  @Test
  void otherTermsAreRefusedAndClosingOneServerEndsAll() {
    LocalService service = start(negation(), OPTIONS);
    for (ClientOptions other :
        List.of(
            ClientOptions.forJob("other"),
            DEMANDS.withTerms("0".repeat(64)),
            DEMANDS.withCode("0".repeat(64)))) {
      assertThatThrownBy(() -> InferenceClient.connect(local.roster(), local.key("ann"), other))
          .isInstanceOf(AttestationException.class);
    }
    InferenceClient ann =
        InferenceClient.connect(
            local.roster(),
            local.key("ann"),
            DEMANDS.withTerms(service.servers().get(1).fingerprint()));
    open.add(ann);
    service.servers().get(1).close();
    assertThat(service.servers().get(0).await()).isEqualTo("helper");
    assertThatThrownBy(() -> ask(ann, new double[1][2])).isInstanceOf(PeerException.class);
  }

  @Test
  void unusableDemandsAreRefusedBeforeAnyConnection() {
    assertThatThrownBy(() -> DEMANDS.withTerms("abc")).hasMessageContaining("64 hexadecimal");
    assertThatThrownBy(() -> DEMANDS.withTimeout(Duration.ofSeconds(-1)))
        .hasMessageContaining("1 ms to 365 days");
  }

  @Test
  void aServerOfAnotherServiceIsNamed() {
    try (AttestedServer unused =
        AttestedServer.start(local.roster(), local.key("owner"), "other", 1 << 16)) {
      assertThatThrownBy(() -> client("ann"))
          .hasMessageContainingAll("owner", "does not offer this service");
    }
  }

  @Test
  void termsCoverJobRangePrecisionAndGraph() {
    ServedModel served = ServedModel.of(negation()).withRange(RANGE);
    Path abs = Models.operator(folder, "Abs", 1, Models.FLOAT, List.of(-1, 2));
    assertThat(
            List.of(
                terms(served, OPTIONS),
                terms(served, ServerOptions.forJob("other")),
                terms(served, OPTIONS.withSettings(Settings.defaults().withFractionalBits(20))),
                terms(served.withRange("x", new InputRange(0, 1)), OPTIONS),
                terms(served.withQuota(5), OPTIONS),
                terms(ServedModel.of(abs).withRange(RANGE), OPTIONS)))
        .doesNotHaveDuplicates();
    assertThatThrownBy(() -> terms(ServedModel.of(abs), OPTIONS))
        .hasMessageContaining("needs a range");
    assertThatThrownBy(() -> terms(served.withRange("z", RANGE), OPTIONS))
        .hasMessageContaining("inputs are [x]");
    assertThatThrownBy(() -> terms(served.withRange(new InputRange(0, 1e10)), OPTIONS))
        .hasMessageContaining("below 2^30");
  }

  @Test
  @Tag("long")
  void anIdleServiceOutlastsItsSilenceTimeout() throws InterruptedException {
    NetworkOptions impatient = NetworkOptions.defaults().withSilenceTimeout(Duration.ofSeconds(10));
    start(negation(), OPTIONS.withSettings(Settings.defaults().withNetwork(impatient)));
    InferenceClient ann = client("ann");
    Thread.sleep(15_000);
    assertThat(ask(ann, new double[][] {{1, 2}})).containsExactly(-1, -2);
  }

  @Test
  void threePartiesServeWithoutADealerAndAPlainOutputIsAnsweredToo() {
    local = LoopbackRoster.create(List.of("owner", "helper", "third"), null, CLIENTS);
    start(
        Models.operator(folder, "Shape", 1, Models.FLOAT, List.of(-1, 2)),
        OPTIONS.withSettings(Settings.defaults().withProtocol(Protocol.THREE_PARTY)));
    assertThat(ask(client("ann"), new double[5][2])).containsExactly(5, 2);
  }

  @Test
  void aServiceWithoutAModelIsRefused() {
    try (Dealer dealer = Dealer.listen(local.roster().cluster(), local.key("dealer"))) {
      NEW_THREAD.execute(dealer::serveAll);
      List<CompletableFuture<InferenceServer>> servers =
          local.roster().servers().stream()
              .map(
                  name ->
                      CompletableFuture.supplyAsync(
                          () -> InferenceServer.start(local.roster(), local.key(name), OPTIONS),
                          NEW_THREAD))
              .toList();
      servers.forEach(server -> assertThatThrownBy(server::join).hasMessageContaining("none does"));
    }
  }

  private static String terms(ServedModel served, ServerOptions options) {
    return Terms.of(served, OnnxModel.read(served.file()), "owner", options).attestedJob();
  }

  private Path negation() {
    return Models.operator(folder, "Neg", 1, Models.FLOAT, List.of(-1, 2));
  }

  private LocalService start(Path model, ServerOptions options) {
    return start(ServedModel.of(model).withRange(RANGE), options);
  }

  private LocalService start(ServedModel model, ServerOptions options) {
    LocalService service = LocalService.start(local, model, options);
    open.add(service);
    job = "serving " + service.servers().get(0).fingerprint();
    return service;
  }

  private InferenceClient client(String name) {
    InferenceClient client = InferenceClient.connect(local.roster(), local.key(name), DEMANDS);
    open.add(client);
    return client;
  }

  private static double[] ask(InferenceClient client, double[][] rows) {
    return only(client.query(Map.of("x", PlainTensor.of(rows)))).toDoubles();
  }

  private static PlainTensor only(Map<String, PlainTensor> outputs) {
    return outputs.values().iterator().next();
  }

  private static ByteString id(int number) {
    return WordShares.bytes(new long[] {number, 0});
  }

  private static ServingQuery query(int number, Shape shape, long[] words) {
    return ServingQuery.newBuilder()
        .setId(id(number))
        .addInputs(
            ServingShare.newBuilder()
                .setShape(ServingMessages.shape(shape))
                .setWords(WordShares.bytes(words)))
        .build();
  }

  private void submit(String client, String server, ServingQuery query) {
    call(client, server, stub -> stub.submit(query));
  }

  private ServingShare collect(String client, String server, int number) {
    return answer(client, server, number).getOutputs(0);
  }

  private ServingAnswer answer(String client, String server, int number) {
    ServingTicket ticket = ServingTicket.newBuilder().setId(id(number)).build();
    return call(client, server, stub -> stub.collect(ticket));
  }

  /** On a connection of its own, which then goes away as that of a dying client would. */
  private <T> T call(
      String client, String server, Function<ServingGrpc.ServingBlockingStub, T> rpc) {
    try (AttestedChannel line =
        AttestedChannel.to(
            local.roster(), local.key(client), server, new Policy(job, null), 1 << 20)) {
      return line.call(
          Duration.ofMinutes(1), channel -> rpc.apply(ServingGrpc.newBlockingStub(channel)));
    }
  }
}
