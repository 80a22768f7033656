package io.crypten4j.federated.serving;

import static io.crypten4j.federated.serving.Deployment.HELPER;
import static io.crypten4j.federated.serving.Deployment.OWNER;
import static io.crypten4j.federated.serving.Deployment.ask;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.protobuf.ByteString;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Shape;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.internal.wire.ServingInput;
import io.crypten4j.federated.internal.wire.ServingShape;
import io.crypten4j.federated.internal.wire.ServingTerms;
import io.crypten4j.nn.onnx.OnnxModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class QuotaTest {
  @TempDir Path folder;

  @Test
  void rowsRunOutAndOnlyTheOwnerRefillsThem() throws IOException {
    try (Deployment service = Deployment.negating(folder, Protocol.DEALER)) {
      service.model = service.model.withQuota(5);
      InferenceClient ann = service.startAll().client("ann");
      assertThat(ask(ann, new double[3][2])).hasSize(6);
      assertThatThrownBy(() -> ask(ann, new double[3][2]))
          .isInstanceOf(QuotaExceededException.class)
          .hasMessageContainingAll("3 rows", "2 of 5 rows are left");
      assertThat(ask(ann, new double[2][2])).hasSize(4);
      assertThat(service.client("bob").quota()).isEqualTo(new Quota(5, 0));

      Roster without = service.local.roster().withoutClient("ann");
      MemberKey newKey = MemberKey.generate("ann");
      Roster rekeyed = without.withClient(ClientCard.of(newKey));
      service.setRoster(without);
      service.setRoster(rekeyed);
      Path file = folder.resolve("owner.quota");
      Files.delete(file);
      InferenceClient again = service.client(rekeyed, newKey);
      assertThat(again.quota().left()).isZero();

      assertThatThrownBy(() -> service.server(HELPER).setQuota("ann", 9))
          .hasMessageContaining("kept by owner");
      service.server(OWNER).setQuota("ann", 6);
      assertThat(again.quota()).isEqualTo(new Quota(6, 5));
      QuotaFile.open(file).setLimit("ann", 8);
      assertThat(ask(again, new double[2][2])).hasSize(4);

      byte[] intact = Files.readAllBytes(file);
      Files.write(file, Arrays.copyOf(intact, intact.length - 9));
      assertThatThrownBy(() -> ask(again, new double[1][2]))
          .isInstanceOf(AskAgainException.class)
          .hasMessageContaining("cannot count rows");
      Files.write(file, intact);
      assertThat(again.quota()).isEqualTo(new Quota(8, 7));
    }
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(names = {"DEALER", "THREE_PARTY"})
  void queriesAtOnceGetNoMoreThanTheQuota(Protocol protocol) {
    try (Deployment service = Deployment.negating(folder, protocol)) {
      service.model = service.model.withQuota(7);
      InferenceClient ann = service.startAll().client("ann");
      List<CompletableFuture<Throwable>> outcomes =
          IntStream.range(0, 12)
              .mapToObj(
                  i ->
                      CompletableFuture.supplyAsync(
                          () -> catchThrowable(() -> ask(ann, new double[2][2])),
                          task -> new Thread(task).start()))
              .toList();
      assertThat(outcomes.stream().map(CompletableFuture::join).filter(Objects::nonNull))
          .hasSize(9)
          .hasOnlyElementsOfType(QuotaExceededException.class);
      assertThat(ann.quota()).isEqualTo(new Quota(7, 6));
    }
  }

  @Tag("long")
  @Test
  void rowsPackedIntoAnotherOpenSizeAreChargedAndAFailedQueryIsNot() {
    Path squares = Models.operator(folder, "MatMul", 2, Models.FLOAT, List.of(1, -1, -1));
    try (Deployment service = new Deployment(squares, Protocol.DEALER)) {
      service.model = service.model.withQuota(10);
      InferenceClient ann = service.startAll().client("ann");
      Function<Shape, Map<String, PlainTensor>> query =
          shape -> ann.query(Map.of("x", PlainTensor.of(new double[shape.numel()], shape)));
      assertThatThrownBy(() -> query.apply(Shape.of(1, 2, 3)))
          .hasMessageContaining("cannot run on these shapes");
      assertThatThrownBy(() -> query.apply(Shape.of(1, 4, 4)))
          .isInstanceOf(QuotaExceededException.class)
          .hasMessageContaining("16 rows");
      assertThat(query.apply(Shape.of(1, 3, 3))).containsKey("y");
      assertThat(ann.quota().used()).isEqualTo(9);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-1 30|100 30|200|100",
        "32 30|32 30|1|32",
        "30|30|2|1",
        "-1|30|1|30",
        "''|''|1|1",
        "''|1 50|50|50",
        "-1 -1|4 128|196608|512",
        "-1 -1|4 128|8|8",
        "-1 3 -1 -1|1 3 224 224|10|10",
        "1 -1 30|1 500 30|500|500",
        "-1 1;-1 1|7 1;9 1|27|9"
      })
  void aRowIsCountedFromShapes(String declared, String given, long answerValues, long rows) {
    ServingTerms.Builder terms = ServingTerms.newBuilder();
    sizes(declared).forEach(sizes -> terms.addInputs(ServingInput.newBuilder().addAllSizes(sizes)));
    List<ServingShape> shapes =
        sizes(given).map(sizes -> ServingShape.newBuilder().addAllSizes(sizes).build()).toList();
    assertThat(QueryRows.of(new Terms(ByteString.EMPTY, terms.build()), shapes, answerValues))
        .isEqualTo(rows);
  }

  @Test
  void theDefaultIsFiniteAndInTheTerms() {
    Path model = Models.operator(folder, "Neg", 1, Models.FLOAT, List.of(-1, 2));
    Terms terms =
        Terms.of(
            ServedModel.of(model).withRange(Deployment.RANGE),
            OnnxModel.read(model),
            OWNER,
            ServerOptions.forJob("job"));
    assertThat(terms.message().getQuotaRows()).isEqualTo(10_000);
  }

  private static Stream<List<Integer>> sizes(String text) {
    return Stream.of(text.split(";"))
        .map(
            shape ->
                Stream.of(shape.split(" "))
                    .filter(size -> !size.isEmpty())
                    .map(Integer::valueOf)
                    .toList());
  }
}
