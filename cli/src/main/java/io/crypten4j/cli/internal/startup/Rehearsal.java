package io.crypten4j.cli.internal.startup;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.cli.Crypten;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.Npy;
import io.crypten4j.nn.Activation;
import io.crypten4j.nn.BatchNorm;
import io.crypten4j.nn.Conv;
import io.crypten4j.nn.Flatten;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.Pool;
import io.crypten4j.nn.Sequential;
import io.crypten4j.nn.TransformerEncoderLayer;
import io.crypten4j.nn.onnx.OnnxExport;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.slf4j.LoggerFactory;

/**
 * Runs {@code infer} and {@code train} on tiny made-up data, so that the JVM loads what real
 * commands need. The members are threads, joined by TLS on the loopback address.
 */
final class Rehearsal {
  private static final Shape IMAGES = Shape.of(2, 2, 10, 10);
  private static final int ROWS = 40;
  private static final String CLASS_SUFFIX = ".class";

  private final Path folder;

  private Rehearsal(Path folder) {
    this.folder = folder;
  }

  /** Takes a folder for its files. */
  public static void main(String[] args) throws IOException {
    Rehearsal rehearsal = new Rehearsal(Path.of(args[0]));
    rehearsal.infer();
    rehearsal.train();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (new File(entry).getName().startsWith("crypten")) {
        loadAll(entry);
      }
    }
    System.exit(0);
  }

  /** For the commands and operations that are not rehearsed. */
  private static void loadAll(String jarFile) throws IOException {
    try (ZipFile jar = new ZipFile(jarFile)) {
      jar.stream()
          .map(ZipEntry::getName)
          .filter(name -> name.startsWith("io/crypten4j/") && name.endsWith(CLASS_SUFFIX))
          .map(name -> name.substring(0, name.length() - CLASS_SUFFIX.length()).replace('/', '.'))
          .forEach(Rehearsal::load);
    }
  }

  private static void load(String name) {
    try {
      Class.forName(Rehearsal.class.getModule(), name);
    } catch (LinkageError e) {
      // A class that an earlier build left behind must not cost the others their archive.
      LoggerFactory.getLogger(Rehearsal.class).debug("{} is left out", name, e);
    }
  }

  private void infer() {
    Layer model =
        Sequential.of(
            Conv.conv2d(2, 8, 3),
            new BatchNorm(8),
            Activation.relu(),
            Pool.max2d(2),
            new Flatten(2, 3),
            new TransformerEncoderLayer(16, 2, 16),
            Activation.gelu(),
            Pool.avg1d(2),
            new Flatten(),
            new Linear(64, 4));
    Path modelFile = folder.resolve("model.onnx");
    Path input = folder.resolve("input.npy");
    OnnxExport.write(model, IMAGES, modelFile);
    Npy.write(Tensor.full(IMAGES, 0.5).plain(), input);
    runMembers(
        List.of("infer"),
        List.of("--model=" + modelFile),
        List.of("--input=input=" + input, "--out=" + folder.resolve("outputs")));
  }

  private void train() throws IOException {
    List<String> labelled = new ArrayList<>(List.of("id,x,y"));
    List<String> other = new ArrayList<>(List.of("id,x"));
    IntStream.range(0, ROWS)
        .forEach(
            row -> {
              labelled.add(row + "," + row % 7 + ".5,class" + row % 3);
              other.add(row + ",kind" + row % 2);
            });
    runMembers(
        List.of("train", "--id=id", "--label=y", "--epochs=1", "--out=" + folder.resolve("model")),
        List.of("--data=a=" + Files.write(folder.resolve("a.csv"), labelled)),
        List.of("--data=b=" + Files.write(folder.resolve("b.csv"), other)));
  }

  private void runMembers(List<String> command, List<String> atA, List<String> atB) {
    Path cluster =
        LoopbackCluster.create(List.of("a", "b"), "dealer").writeTo(folder.resolve(command.get(0)));
    List<CompletableFuture<Void>> members = new ArrayList<>();
    Map.of("a", atA, "b", atB, "dealer", List.<String>of())
        .forEach(
            (name, own) -> {
              List<String> arguments = new ArrayList<>(command);
              arguments.addAll(own);
              arguments.add("--audit=" + folder.resolve("audit"));
              arguments.add("--audit-key=" + folder.resolve("audit.key"));
              arguments.addAll(List.of("--cluster=" + cluster, "--as=" + name, "--timeout=30"));
              members.add(
                  CompletableFuture.runAsync(
                      () -> run(arguments), task -> new Thread(task).start()));
            });
    members.forEach(CompletableFuture::join);
  }

  private static void run(List<String> arguments) {
    int status = Crypten.run(arguments.toArray(String[]::new));
    if (status != 0) {
      System.exit(status);
    }
  }
}
