package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.Npy;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.onnx.OnnxExport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs command lines in which @ stands for a folder. */
record Shell(Path folder) {
  /** Writes the tables a.csv and b.csv, which have the same ids; a has the label y. */
  void writeTables() throws IOException {
    Files.write(folder.resolve("a.csv"), table("id,v,y", List.of(",low", ",high")));
    Files.write(folder.resolve("b.csv"), table("id,v", List.of("", "")));
  }

  private static List<String> table(String header, List<String> ends) {
    return Stream.concat(
            Stream.of(header),
            IntStream.range(0, 24).mapToObj(row -> "r" + row + "," + row % 7 + ends.get(row % 2)))
        .toList();
  }

  /** Writes m.onnx, from "input" to "output", and x.npy for it, with one value throughout. */
  void writeModel(double value) throws IOException {
    Linear model = new Linear(2, 2);
    model.parameters().forEach(p -> p.set(Tensor.full(p.get().shape(), value)));
    Files.write(folder.resolve("m.onnx"), OnnxExport.toBytes(model, Shape.of(1, 2)));
    Npy.write(Tensor.full(Shape.of(1, 2), value).plain(), folder.resolve("x.npy"));
  }

  Output run(String line) {
    return Output.of(() -> execute(line));
  }

  Output succeed(String line) {
    Output output = run(line);
    assertThat(output.status()).as(output.err()).isZero();
    return output;
  }

  void assertRefused(String line, String cause) {
    Output output = run(line);
    assertThat(output.err()).contains(cause);
    assertThat(output.status()).isEqualTo(2);
  }

  /** Runs each line in a thread, and gives their exit statuses. */
  List<Integer> together(String... lines) {
    return Stream.of(lines).map(this::start).toList().stream()
        .map(CompletableFuture::join)
        .toList();
  }

  CompletableFuture<Integer> start(String line) {
    return inThread(() -> execute(line));
  }

  static <T> CompletableFuture<T> inThread(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }

  private int execute(String line) {
    return Crypten.run(
        Stream.of(line.split(" "))
            .map(word -> word.replace("@", folder.toString()))
            .toArray(String[]::new));
  }
}
