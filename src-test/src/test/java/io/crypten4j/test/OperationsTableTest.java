package io.crypten4j.test;

import static io.crypten4j.test.Programs.run;
import static io.crypten4j.test.Programs.secret;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import io.crypten4j.autograd.ConvOptions;
import io.crypten4j.autograd.PoolOptions;
import io.crypten4j.autograd.SecretRandom;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Cost;
import io.crypten4j.core.DType;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Holds the costs in docs/operations.md true. With {@code -Dupdate=true} it rewrites them. */
class OperationsTableTest {
  private static final Path PAGE = Path.of("..", "docs", "operations.md");
  private static final Pattern NAME = Pattern.compile("`([^`]+)`");
  private static final Shape SHAPE = Shape.of(64, 64);

  /** Calls that need more than a name. The others take no argument, or a second secret. */
  private static final Map<String, BinaryOperator<Tensor>> CALLS = new HashMap<>();

  static {
    call("sum", x -> x.sum(1));
    call("cumsum", x -> x.cumsum(1));
    call("mean", x -> x.mean(1));
    call("prod", x -> x.prod(1));
    call("var", x -> x.var(1));
    call("std", x -> x.std(1));
    call("norm", x -> x.norm(2, 1));
    call("max", x -> x.max(1).values());
    call("min", x -> x.min(1).values());
    call("argmax", x -> x.argmax(1));
    call("argmin", x -> x.argmin(1));
    call("sort", x -> x.sort(1).values());
    call("median", x -> x.median(1).values());
    call("topk(5)", x -> x.topk(5, 1).values());
    call("softmax", x -> x.softmax(1));
    call("logSoftmax", x -> x.logSoftmax(1));
    call("logsumexp", x -> x.logsumexp(1));
    call("reshape", x -> x.reshape(-1));
    call("slice", x -> x.slice(1, 0, 9));
    call("pad", x -> x.pad(1, 1));
    call("mul(3)", x -> x.mul(3));
    call("mul(0.3)", x -> x.mul(0.3));
    call("div(7)", x -> x.div(7));
    call("pow(3)", x -> x.pow(3));
    call("pow(1.5)", x -> x.pow(1.5));
    call("polynomial(1, 2, 3, 4)", x -> x.polynomial(1, 2, 3, 4));
    call("clamp", x -> x.clamp(-1, 1));
    call("matmul(public)", x -> x.matmul(Tensor.full(SHAPE, 0.5)));
    call("dropout", x -> x.dropout(0.1));
    call("maxPool2d", x -> x.unsqueeze(0).maxPool2d(PoolOptions.kernel(2)));
    call("avgPool2d", x -> x.unsqueeze(0).avgPool2d(PoolOptions.kernel(2)));
    call("uniform", x -> random(x).uniform(SHAPE));
    call("normal", x -> random(x).normal(SHAPE));
    call("laplace", x -> random(x).laplace(SHAPE));
    call("addNormal", x -> random(x).addNormal(x, 3));
    call("addLaplace", x -> random(x).addLaplace(x, 3));
    CALLS.put("randomizedResponse", (x, y) -> random(x).randomizedResponse(y, 10, 2));
    call("bernoulli", x -> random(x).bernoulli(0.1, SHAPE));
    call("choice", x -> random(x).choice(x, 1));
    call("shuffle", x -> random(x).shuffle(x));
    CALLS.put("cat", (x, y) -> Tensor.cat(0, x, y));
    CALLS.put("where", (x, y) -> x.where(y, x.neg()));
    CALLS.put("layerNorm", (x, y) -> x.layerNorm(y.select(0, 0), null, 1e-5));
    CALLS.put(
        "conv2d",
        (x, y) ->
            x.unsqueeze(0)
                .conv2d(
                    y.flatten().slice(0, 0, 9).reshape(1, 1, 3, 3),
                    null,
                    ConvOptions.defaults().withPadding(1)));
    CALLS.put("scaledDotProductAttention", (x, y) -> x.scaledDotProductAttention(y, y, false));
    CALLS.put("gather", (x, y) -> x.gather(1, y.narrow(1, 0, 1)));
    CALLS.put("indexSelect", (x, y) -> x.indexSelect(0, y.select(0, 0)));
    CALLS.put("permuteRows", (x, y) -> x.permuteRows(y.select(0, 0).cumsum(0).sub(1)));
    CALLS.put("sortRows", (x, y) -> x.sortRows(y.select(0, 0)));
    CALLS.put("sumByGroup", (x, y) -> x.sumByGroup(y.select(0, 0), 8));
    CALLS.put("embedding", (x, y) -> y.select(0, 0).embedding(x));
  }

  private static void call(String name, UnaryOperator<Tensor> call) {
    CALLS.put(name, (x, y) -> call.apply(x));
  }

  private static SecretRandom random(Tensor x) {
    return SecretRandom.of(x.session().orElseThrow());
  }

  @Test
  void theTableStatesTheTrueCosts() throws IOException {
    List<String> page = Files.readAllLines(PAGE);
    List<String> rows =
        page.stream()
            .dropWhile(line -> !line.startsWith("| Operation |"))
            .filter(line -> line.startsWith("| `"))
            .toList();
    assertThat(rows).hasSizeGreaterThan(30);
    List<String> measured = new ArrayList<>();
    assertSoftly(
        softly ->
            page.forEach(
                line -> measured.add(rows.contains(line) ? measuredRow(line, softly) : line)));
    if (Boolean.getBoolean("update")) {
      Files.write(PAGE, measured);
    } else {
      assertThat(page)
          .as("%s, which -Dupdate=true rewrites", PAGE)
          .containsExactlyElementsOf(measured);
    }
  }

  private static String measuredRow(String row, SoftAssertions softly) {
    String[] cells = row.split("\\|", -1);
    Map<String, List<String>> byCost =
        NAME.matcher(cells[1])
            .results()
            .map(match -> match.group(1))
            .collect(
                Collectors.groupingBy(
                    OperationsTableTest::cost, LinkedHashMap::new, Collectors.toList()));
    softly.assertThat(byCost).as("the operations of one row must cost the same").hasSize(1);
    return String.join("|", Arrays.copyOf(cells, 4)) + byCost.keySet().iterator().next();
  }

  private static String cost(String name) {
    DType second =
        switch (name) {
          case "where", "keep", "logicalAnd", "logicalOr", "logicalXor", "logicalNot" -> DType.BOOL;
          case "gather",
              "indexSelect",
              "embedding",
              "randomizedResponse",
              "permuteRows",
              "sumByGroup" ->
              DType.INT;
          default -> DType.REAL;
        };
    Cost cost =
        run(
            2,
            Settings.defaults(),
            mpc -> {
              Tensor x =
                  copy(
                      mpc,
                      Tensor.full(SHAPE, 1).to(name.startsWith("logical") ? second : DType.REAL));
              Tensor y = copy(mpc, Tensor.full(SHAPE, 1).to(second));
              mpc.sync();
              Cost before = mpc.cost();
              Tensor result = CALLS.getOrDefault(name, (a, b) -> invoke(name, a, b)).apply(x, y);
              assertThat(result.isSecret()).isTrue();
              return mpc.cost().since(before);
            });
    return String.format(
        Locale.ROOT,
        "| %d | %.1f | %.1f |",
        cost.rounds(),
        (double) cost.bytes() / SHAPE.numel(),
        (double) cost.dealerBytes() / SHAPE.numel());
  }

  /** No party knows it, as none knows a computed value. */
  private static Tensor copy(Session mpc, Tensor values) {
    return secret(mpc, values).roll(1, 0);
  }

  private static Tensor invoke(String name, Tensor x, Tensor y) {
    try {
      boolean unary =
          Arrays.stream(Tensor.class.getMethods())
              .anyMatch(method -> method.getName().equals(name) && method.getParameterCount() == 0);
      return (Tensor)
          (unary
              ? Tensor.class.getMethod(name).invoke(x)
              : Tensor.class.getMethod(name, Tensor.class).invoke(x, y));
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("cannot call " + name, e);
    }
  }
}
