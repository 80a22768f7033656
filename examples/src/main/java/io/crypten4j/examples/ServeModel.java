package io.crypten4j.examples;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.io.Npy;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.serving.ClientOptions;
import io.crypten4j.federated.serving.InferenceClient;
import io.crypten4j.federated.serving.InputRange;
import io.crypten4j.nn.onnx.OnnxModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Serves a model with one input of reals from three processes, lets many clients ask it at once,
 * and compares each answer with the plain model's.
 *
 * <p>The arguments are an ONNX file and a {@code .npy} file. Each query is one row of the latter,
 * scaled by a factor of its own so that no two are alike.
 */
public final class ServeModel {
  /** One query's first output, and how long it took. */
  record Answer(int query, PlainTensor output, double millis) {}

  /** What a run measured. */
  record Report(int answers, double worstError, double perSecond, double median, double p99) {}

  private ServeModel() {}

  /** The properties {@code clients}, {@code queries} and {@code warmup} change the run. */
  public static void main(String[] args) throws IOException {
    if (args.length != 2) {
      System.err.println("ServeModel: expected MODEL.onnx and ROWS.npy");
      System.exit(2);
    }
    try (TempFolder folder = TempFolder.create()) {
      Report report =
          run(
              Path.of(args[0]),
              Npy.read(Path.of(args[1])),
              folder.path(),
              Integer.getInteger("clients", 16),
              Integer.getInteger("queries", 1000),
              Integer.getInteger("warmup", 1000));
      System.out.printf(
          Locale.ROOT,
          "%d answers, off by at most %.1e; %.0f a second; median %.0f ms, 99%% within %.0f ms%n",
          report.answers(),
          report.worstError(),
          report.perSecond(),
          report.median(),
          report.p99());
    }
  }

  static Report run(Path model, PlainTensor data, Path folder, int clients, int count, int warmup)
      throws IOException {
    OnnxModel plain = OnnxModel.read(model);
    Tensor rows = Tensor.of(data);
    List<PlainTensor> queries =
        IntStream.range(0, count)
            .mapToObj(i -> rows.narrow(0, i % rows.size(0), 1).mul(1 - 0.5 * i / count).plain())
            .toList();
    double bound = Math.ceil(rows.abs().max().plain().item());
    List<String> names = IntStream.range(0, clients).mapToObj(i -> "client" + i).toList();
    LoopbackRoster local =
        LoopbackRoster.create(ServiceProcesses.SERVERS, ServiceProcesses.DEALER, names);
    List<InferenceClient> connected = new ArrayList<>();
    List<Answer> answers;
    double seconds;
    ServiceProcesses service =
        new ServiceProcesses(local.writeTo(folder), model, new InputRange(-bound, bound));
    try (service) {
      for (String name : names) {
        connected.add(
            InferenceClient.connect(
                local.roster(), local.key(name), ClientOptions.forJob(ServiceProcesses.JOB)));
      }
      askAll(connected, queries, warmup);
      long start = System.nanoTime();
      answers = askAll(connected, queries, count);
      seconds = (double) (System.nanoTime() - start) / 1e9;
    } finally {
      connected.forEach(InferenceClient::close);
    }
    double worst = 0;
    for (Answer answer : answers) {
      Tensor expected = Tensor.noGrad(() -> plain.forward(Tensor.of(queries.get(answer.query()))));
      worst = Math.max(worst, expected.sub(Tensor.of(answer.output())).abs().max().plain().item());
    }
    double[] millis = answers.stream().mapToDouble(Answer::millis).sorted().toArray();
    return new Report(
        answers.size(), worst, count / seconds, millis[count / 2], millis[count * 99 / 100]);
  }

  /** Each client has a thread, and sends its next query when it has the last one's answer. */
  private static List<Answer> askAll(
      List<InferenceClient> clients, List<PlainTensor> queries, int count) {
    List<CompletableFuture<List<Answer>>> work = new ArrayList<>();
    for (InferenceClient client : clients) {
      IntStream own = IntStream.iterate(work.size(), i -> i < count, i -> i + clients.size());
      work.add(
          CompletableFuture.supplyAsync(
              () -> own.mapToObj(i -> ask(client, queries, i % queries.size())).toList(),
              task -> new Thread(task).start()));
    }
    return work.stream().flatMap(answers -> answers.join().stream()).toList();
  }

  private static Answer ask(InferenceClient client, List<PlainTensor> queries, int index) {
    String input = client.ranges().keySet().iterator().next();
    long start = System.nanoTime();
    PlainTensor output = client.query(Map.of(input, queries.get(index))).values().iterator().next();
    return new Answer(index, output, (double) (System.nanoTime() - start) / 1e6);
  }
}
