package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.OverflowException;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.nn.onnx.GenerationOptions;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.PrivateGeneration;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.spi.TokenCosts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The decoders and their tokens are from {@code src/test/python/decoders.py}. */
class GenerationTest {
  private static final Path DECODERS = Path.of("src/test/resources/decoders");
  private static final long[] PROMPT = {5, 17, 42, 90, 3};
  private static final Setup PAIR = new Setup(Protocol.DEALER, 2, Setup.Transport.MEMORY);

  @TempDir Path folder;

  /** The client's tokens, and what each but the first has cost. */
  private record Text(long[] tokens, List<Cost> costs) {}

  private static Path decoder(String name) {
    return DECODERS.resolve(name + ".onnx");
  }

  private static long[] expected(String name) throws IOException {
    return Stream.of(Files.readString(DECODERS.resolve(name + ".txt")).strip().split(" "))
        .mapToLong(Long::parseLong)
        .toArray();
  }

  private static Text generate(Setup setup, Path file, long[] prompt, GenerationOptions options) {
    return setup.run(mpc -> generate(mpc, file, prompt, options)).get(0).orElseThrow();
  }

  private static Optional<Text> generate(
      Session mpc, Path file, long[] prompt, GenerationOptions options) {
    OnnxModel model = OnnxModel.secretFrom(mpc.party(1), () -> OnnxModel.read(file));
    TokenCosts listener = new TokenCosts(mpc);
    Optional<long[]> tokens =
        PrivateGeneration.runAndReveal(model, mpc.party(0), () -> prompt, options, listener);
    List<Cost> costs = listener.ofEach();
    assertThat(tokens.isPresent()).isEqualTo(mpc.party(0).isSelf());
    assertThat(costs).hasSize(tokens.map(ids -> ids.length).orElse(0));
    return tokens.map(ids -> new Text(ids, costs.subList(1, ids.length)));
  }

  /** The bytes grow by so much for each earlier token. Opening the cache again would add 1,024. */
  @ParameterizedTest
  @CsvSource("gpt2, 106, 384")
  void givesOnnxRuntimesTokensAndOpensNoCacheTwice(String name, int rounds, int growth)
      throws IOException {
    Text text = generate(PAIR, decoder(name), PROMPT, GenerationOptions.tokens(32));
    assertThat(text.tokens()).containsExactly(expected(name));
    Cost early = text.costs().get(6);
    Cost late = text.costs().get(22);
    assertThat(late.rounds()).isEqualTo(rounds);
    assertThat(late.bytes() - early.bytes()).isEqualTo(16L * growth);
  }

  @Tag("long")
  @Test
  void aModelWithoutACacheReadsAllItsTokensEachTime() throws IOException {
    assertThat(
            generate(PAIR, decoder("llama-uncached"), PROMPT, GenerationOptions.tokens(8)).tokens())
        .containsExactly(expected("llama-uncached"));
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("io.crypten4j.test.ShallowFormsTest#setups")
  void everyProtocolGivesTheSameTokens(Setup setup) throws IOException {
    for (String name : List.of("gpt2", "llama-stacked")) {
      assertThat(generate(setup, decoder(name), PROMPT, GenerationOptions.tokens(4)).tokens())
          .containsExactly(Arrays.copyOf(expected(name), 4));
    }
  }

  @Tag("long")
  @Test
  void aPublicModelAndAnotherPrecisionGiveTheSameTokens() throws IOException {
    long[] expected = Arrays.copyOf(expected("llama"), 6);
    for (int bits : new int[] {16, 20}) {
      Session.local(
          List.of("client", "owner"),
          Settings.defaults().withFractionalBits(bits),
          mpc -> {
            Supplier<OnnxModel> read = () -> OnnxModel.read(decoder("llama"));
            OnnxModel model = bits == 16 ? read.get() : OnnxModel.secretFrom(mpc.party(1), read);
            PrivateGeneration.runAndReveal(
                    model, mpc.party(0), () -> PROMPT, GenerationOptions.tokens(6))
                .ifPresent(tokens -> assertThat(tokens).containsExactly(expected));
          });
    }
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 130, 190})
  void aPromptOfAnyLengthGivesThePlainModelsToken(int length) {
    long[] prompt = new Random(length).longs(length, 0, 96).toArray();
    OnnxModel plain = OnnxModel.read(decoder("gpt2"));
    Map<String, Tensor> inputs = new HashMap<>();
    plain.inputs().forEach(input -> inputs.put(input.name(), Tensor.zeros(1, 2, 0, 8)));
    inputs.put("input_ids", Tensor.ofLongs(prompt).unsqueeze(0));
    long likeliest = plain.run(inputs).get("logits").flatten().argmax(0).plain().toLongs()[0];
    assertThat(generate(PAIR, decoder("gpt2"), prompt, GenerationOptions.tokens(1)).tokens())
        .containsExactly(likeliest);
  }

  @Tag("long")
  @Test
  void theDealerSeesTheSameWhateverThePrompt() {
    List<List<String>> views = new ArrayList<>();
    for (long[] prompt : List.of(PROMPT, new long[] {0, 0, 95, 1, 1})) {
      Wiretap tap = new Wiretap();
      PAIR.run(
          tap::wrap, mpc -> generate(mpc, decoder("llama"), prompt, GenerationOptions.tokens(2)));
      views.add(
          tap.toDealer.stream()
              .sorted(Comparator.comparing(message -> message.split(":", 2)[0]))
              .toList());
    }
    assertThat(views.get(0)).isNotEmpty().isEqualTo(views.get(1));
  }

  @Tag("long")
  @Test
  void aStopTokenShortensTheWorkOnlyIfTheLengthMayShow() throws IOException {
    long[] all = expected("gpt2");
    GenerationOptions four = GenerationOptions.tokens(4);
    List<Long> rounds = new ArrayList<>();
    for (GenerationOptions options :
        List.of(
            four, four.withStopTokens(all[1]), four.withStopTokens(all[1]).withRevealedLength())) {
      rounds.add(
          PAIR.run(
                  mpc -> {
                    generate(mpc, decoder("gpt2"), PROMPT, options)
                        .ifPresent(
                            text ->
                                assertThat(text.tokens())
                                    .containsExactly(
                                        Arrays.copyOf(all, options.equals(four) ? 4 : 2)));
                    return mpc.cost().rounds();
                  })
              .get(1));
    }
    assertThat(rounds.get(1)).isEqualTo(rounds.get(0));
    assertThat(rounds.get(2)).isLessThan(rounds.get(0) - 200);
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "gpt2-masked, 106, 384",
    "llama, 119, 2080",
    "llama-opset23, 117, 2080",
    "llama-stacked, 119, 2080"
  })
  void soDoOtherExports(String name, int rounds, int growth) throws IOException {
    givesOnnxRuntimesTokensAndOpensNoCacheTwice(name, rounds, growth);
  }

  /**
   * A model with a cache whose logits are the rows of a table, by the last token, through an
   * activation.
   */
  private Path table(Tensor rows, String activation) {
    return cached(rows, "logits " + activation + " rows").write(folder);
  }

  /** The nodes give {@code logits} from {@code rows}. */
  static OnnxGraph cached(Tensor rows, String... nodes) {
    Stream<String> first = Stream.of("rows Gather table ids", "present Concat past rows axis=1");
    OnnxGraph graph =
        new OnnxGraph(Stream.concat(first, Stream.of(nodes)).toArray(String[]::new))
            .input("ids", ElementType.INT64)
            .input("past", ElementType.FLOAT)
            .reals("table", rows);
    graph.graph.addOutputBuilder().setName("present");
    return sized(graph, 1, 1, -1, rows.size(1));
  }

  private static OnnxGraph sized(OnnxGraph graph, int input, long... sizes) {
    var shape =
        graph
            .graph
            .getInputBuilder(input)
            .getTypeBuilder()
            .getTensorTypeBuilder()
            .getShapeBuilder();
    LongStream.of(sizes).forEach(size -> shape.addDimBuilder().setDimValue(size));
    return graph;
  }

  /** The table of positions alone decides the token, and is read from its third row on. */
  @Test
  void aPositionMayBeOneNumberAndMustBeInItsTable() {
    OnnxGraph graph =
        cached(
                Tensor.zeros(6, 6),
                "at Add start_pos offset",
                "own Gather places at",
                "logits Add rows own")
            .input("start_pos", ElementType.INT64)
            .integer("offset", 2)
            .reals("places", Tensor.eye(6).flip(0));
    Path file = sized(graph, 2).write(folder);
    assertThat(generate(PAIR, file, new long[] {0, 0}, GenerationOptions.tokens(3)).tokens())
        .containsExactly(2, 1, 0);
    assertThatThrownBy(
            () ->
                Session.local(
                    List.of("a", "b"),
                    mpc -> generate(mpc, file, new long[] {0, 0}, GenerationOptions.tokens(4))))
        .isInstanceOf(OverflowException.class);
  }

  @Test
  void aSecretScaleOnTheKeysDoesNotOpenThemAgain() {
    Path file =
        cached(
                Tensor.eye(40).roll(1, 1),
                "turned Transpose present perm=0,2,1",
                "keys Mul turned scale",
                "scores MatMul rows keys",
                "last Gather scores end axis=2",
                "logits Mul rows last")
            .real("scale", -0.37)
            .integer("end", -1)
            .write(folder);
    Text text = generate(PAIR, file, new long[] {5}, GenerationOptions.tokens(6));
    // The one logit that is not zero is negative.
    assertThat(text.tokens()).containsOnly(0);
    assertThat(text.costs().get(4).bytes() - text.costs().get(3).bytes())
        .isLessThan(40 * 2 * Long.BYTES);
  }

  @Test
  void aNormWithoutAGainRunsAsUsual() {
    OnnxGraph graph =
        cached(
                Tensor.eye(3).roll(1, 1),
                "mean ReduceMean rows last",
                "gap Sub rows mean",
                "squares Mul gap gap",
                "variance ReduceMean squares last",
                "sum Add variance epsilon",
                "root Sqrt sum",
                "logits Div gap root")
            .integers("last", -1)
            .real("epsilon", 1e-5);
    assertThat(
            generate(PAIR, graph.write(folder), new long[] {0}, GenerationOptions.tokens(3))
                .tokens())
        .containsExactly(1, 2, 0);
  }

  @ParameterizedTest
  @EnumSource(names = {"DEALER", "SIMULATE"})
  void aValueBeyondTheNarrowRangesCostsOnlyTime(Protocol protocol) {
    Tensor rows = Tensor.of(0, 1, 0, 0, 0, 1, 9000, 8999, -5e6).reshape(3, 3);
    Setup setup =
        new Setup(
            protocol, 2, protocol.hasDealer() ? Setup.Transport.MEMORY : Setup.Transport.NONE);
    assertThat(
            generate(setup, table(rows, "Gelu"), new long[] {0}, GenerationOptions.tokens(7))
                .tokens())
        .containsExactly(1, 2, 0, 1, 2, 0, 1);
  }

  /** Each count may be seven deviations off, which chance does less than once in 10^9 runs. */
  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "1, 0, 1, 5",
    "0.5, 0, 1, 5",
    "2, 3, 1, 3",
    "1, 0, 0.7, 2",
    "1, 4, 0.9, 3",
    "1, 1, 1, 1"
  })
  void drawsInProportion(double temperature, int topK, double topP, int kept) {
    Tensor logits = Tensor.of(0.5, 0.25, 0.15, 0.06, 0.04).log().add(40);
    GenerationOptions options =
        GenerationOptions.tokens(500).withTemperature(temperature).withTopK(topK).withTopP(topP);
    long[] drawn =
        generate(PAIR, table(logits.expand(5, 5), "Identity"), new long[] {0}, options).tokens();
    double[] chances =
        logits.narrow(0, 0, kept).div(temperature).softmax(0).pad(0, 5 - kept).plain().toDoubles();
    for (int token = 0; token < 5; token++) {
      long id = token;
      double mean = drawn.length * chances[token];
      assertThat((double) LongStream.of(drawn).filter(each -> each == id).count())
          .isCloseTo(mean, within(7 * Math.sqrt(mean * (1 - chances[token])) + 1e-9));
    }
  }

  @Test
  void refusesWhatCannotBeGenerated() {
    Map<String, long[]> prompts =
        Map.of(
            "the prompt has 0 tokens", new long[0],
            "token 1 of the prompt is not one of the model's 96", new long[] {1, 96},
            "the model reads at most 200", new long[200]);
    prompts.forEach(
        (message, prompt) ->
            assertThatThrownBy(
                    () ->
                        Session.local(
                            List.of("a", "b"),
                            mpc ->
                                generate(
                                    mpc, decoder("gpt2"), prompt, GenerationOptions.tokens(2))))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message));
    assertThatThrownBy(
            () ->
                Session.local(
                    List.of("a", "b"),
                    mpc ->
                        generate(
                            mpc,
                            decoder("gpt2"),
                            PROMPT,
                            GenerationOptions.tokens(1 + mpc.self().rank()))))
        .hasMessageContaining("all parties must generate alike");
    assertThatThrownBy(
            () ->
                Session.local(
                    List.of("a", "b"),
                    mpc ->
                        generate(
                            mpc, decoder("gpt2"), PROMPT, GenerationOptions.tokens(1).withTopK(3))))
        .hasMessageContaining("the temperature is 0");
    OnnxGraph square =
        sized(cached(Tensor.eye(2), "logits Relu rows").input("mask", ElementType.BOOL), 2, -1, -1);
    assertThatThrownBy(() -> PrivateGeneration.checkModel(square.read(folder)))
        .hasMessageContaining("'mask' has the shape [any, any]");
    assertThatThrownBy(
            () ->
                PrivateGeneration.checkModel(
                    new OnnxGraph("y Relu x").input("x", ElementType.FLOAT).read(folder)))
        .hasMessageContaining("its input 'x' is not a cache");
  }
}
