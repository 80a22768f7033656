package io.crypten4j.test.fuzz;

import io.crypten4j.cli.AuditTarget;
import io.crypten4j.comm.internal.transport.FramesTarget;
import io.crypten4j.federated.averaging.AveragingTarget;
import io.crypten4j.federated.serving.AnswersTarget;
import io.crypten4j.federated.serving.QueryTarget;
import io.crypten4j.federated.serving.ServersTarget;
import io.crypten4j.federated.split.PackedStatesTarget;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Each target, with the number of inputs that a quick run tries and the classes whose coverage
 * guides it.
 */
enum Fuzzer {
  FRAMES(folder -> new FramesTarget(), Libraries.CORE, 3000, "comm.**"),
  SETTINGS(
      folder -> new SettingsTarget(folder),
      Libraries.NETWORK,
      800,
      "comm.*",
      "comm.spi.*",
      "federated.*"),
  PROXY_URL(folder -> new ProxyUrlTarget(), Libraries.CORE, 3000, "comm.spi.*"),
  AUDIT(folder -> new AuditTarget(folder), Libraries.TABLES, 1500, "cli.AuditView", "core.audit.*"),
  NPY(folder -> new NpyTarget(), Libraries.CORE, 3000, "core.Shape", "core.io.**"),
  NPY_TEXTS(folder -> new NpyTextsTarget(folder), Libraries.CORE, 2000, "core.Shape", "core.io.**"),
  TENSOR_MESSAGE(
      folder -> new TensorMessageTarget(),
      Libraries.CORE,
      3000,
      "core.Shape",
      "core.io.**",
      "core.internal.wire.**"),
  SHARES(
      folder -> new SharesTarget(),
      Libraries.CORE,
      3000,
      "core.Shape",
      "core.io.**",
      "core.spi.format.**",
      "core.internal.wire.**"),
  PROTOCOL_SHARES(folder -> new ProtocolSharesTarget(), Libraries.NETWORK, 200),
  ONNX(folder -> OnnxTarget.ofNetworks(folder), Libraries.CORE, 3000, "core.Shape", "nn.onnx.**"),
  ONNX_ML(
      folder -> OnnxTarget.ofClassicalModels(folder),
      Libraries.CORE,
      1000,
      "core.Shape",
      "nn.onnx.**"),
  CSV(
      folder -> new CsvTarget(folder),
      Libraries.TABLES,
      1500,
      "data.internal.formats.**",
      "data.internal.read.**",
      "data.internal.text.**"),
  CELLS(
      folder -> new CellsTarget(folder),
      Libraries.TABLES,
      1500,
      "data.internal.column.**",
      "data.internal.read.**",
      "data.internal.text.**"),
  WORKBOOK(
      folder -> new WorkbookTarget(folder),
      Libraries.TABLES,
      1000,
      "data.internal.formats.**",
      "data.internal.read.**"),
  PARQUET(
      folder -> new ParquetTarget(folder),
      Libraries.TABLES,
      2000,
      "data.internal.formats.**",
      "data.internal.read.**"),
  JSON(folder -> new JsonTarget(folder), Libraries.TABLES, 3000, "data.**"),
  TRAINED_MODEL(folder -> new TrainedModelTarget(folder), Libraries.TABLES, 150),
  SPLIT_CHECKPOINT(
      folder -> new PackedStatesTarget(), Libraries.CORE, 3000, "core.io.**", "federated.split.**"),
  AVERAGING(
      folder -> new AveragingTarget(folder), Libraries.NETWORK, 600, "federated.averaging.**"),
  QUOTA(folder -> new QuotaTarget(), Libraries.CORE, 3000, "federated.internal.quota.**"),
  ANSWERS(folder -> new AnswersTarget(), Libraries.NETWORK, 3000, "federated.serving.**"),
  QUERY(folder -> new QueryTarget(), Libraries.NETWORK, 200),
  SERVERS(folder -> new ServersTarget(), Libraries.NETWORK, 300),
  PEERS(folder -> new PeersTarget(folder), Libraries.ALL, 120);

  /**
   * Jazzer reads every class in reach as it starts, so a target gets only the jars that it may
   * need.
   */
  enum Libraries {
    CORE(""),
    TABLES(Libraries.OF_TABLES),
    NETWORK(Libraries.OF_THE_NETWORK),
    ALL(Libraries.OF_TABLES + Libraries.OF_THE_NETWORK);

    private static final String OF_TABLES =
        "|gson|commons-(csv|io|codec|compress|lang3)|tika|juniversal|fastexcel|aalto|stax2|parquet|jts|aircompressor";
    private static final String OF_THE_NETWORK =
        "|netty|bc|grpc|guava|failureaccess|perfmark|proto-google|gson";

    private final Pattern names;

    Libraries(String more) {
      names =
          Pattern.compile(
              "(crypten|jazzer|protobuf-java|slf4j-api|netty-(buffer|common)" + more + ").*");
    }

    boolean include(String jar) {
      return names.matcher(jar).matches();
    }
  }

  /**
   * Makes a target, which may write in the folder. Unlike a lambda, a method reference would need
   * every target's jars at once.
   */
  interface Factory {
    Target in(Path folder) throws IOException;
  }

  final Factory factory;

  final Libraries libraries;
  final int quickRuns;

  /**
   * Empty where threads or fresh keys would make the coverage, and so the inputs, differ between
   * runs.
   */
  final String guides;

  Fuzzer(Factory factory, Libraries libraries, int quickRuns, String... classes) {
    this.factory = factory;
    this.libraries = libraries;
    this.quickRuns = quickRuns;
    this.guides =
        Stream.of(classes)
            .map(name -> "io.crypten4j." + name)
            .collect(Collectors.joining(File.pathSeparator));
  }
}
