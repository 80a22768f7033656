package io.crypten4j.cli;

import io.crypten4j.cli.spi.ClusterOptions;
import io.crypten4j.cli.spi.ExitStatus;
import io.crypten4j.cli.spi.LocalMembers;
import io.crypten4j.cli.spi.PartyRun;
import io.crypten4j.cli.spi.ProtocolOptions;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.data.spi.ResultFolder;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.PrivateInference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code crypten infer}: one party has the model, and another the input and, alone, the output. */
@Command(
    name = "infer",
    sortOptions = false,
    description = "Run one party's ONNX model on another's input. Only the latter sees the output.")
final class InferCommand implements Callable<Integer> {
  @Option(names = "--model", paramLabel = "FILE", description = "The ONNX model.")
  @Nullable Path model;

  @Option(
      names = "--input",
      paramLabel = "NAME=FILE",
      arity = "1..*",
      description = "A .npy file for each input of the graph.")
  List<String> inputs = new ArrayList<>();

  @Option(names = "--out", paramLabel = "DIR", description = "Where NAME.npy and summary.json go.")
  @Nullable Path out;

  @Option(
      names = "--list-disclosures",
      description = "Only list the model's constants that the other parties would learn.")
  boolean listDisclosures;

  @Mixin InferenceFlags flags = new InferenceFlags();

  @Mixin ReportFlags report = new ReportFlags();

  @Mixin ProtocolOptions chosenProtocol = new ProtocolOptions();

  @Mixin ClusterOptions member = new ClusterOptions();

  @Override
  public Integer call() {
    if (listDisclosures) {
      OnnxModel.read(required(model, "--model FILE"))
          .disclosures()
          .forEach((name, values) -> System.out.println(describe(name, values)));
      return ExitStatus.OK;
    }
    Settings settings = flags.applyTo(chosenProtocol.settings()).withNetwork(member.network());
    if (member.isMember()) {
      int inCluster = member.cluster().parties().size();
      if (flags.partyCount != null && flags.partyCount != inCluster) {
        throw new IllegalArgumentException(
            "--parties is " + flags.partyCount + ", but the cluster file has " + inCluster);
      }
      return runMember(settings);
    }
    return runAll(settings);
  }

  @SuppressWarnings("try")
  private int runAll(Settings settings) {
    Path modelFile = required(model, "--model FILE");
    Path path = required(out, "--out DIR");
    List<String> names = flags.parties(chosenProtocol.usualParties());
    ResultFolder results = check().orElseThrow();
    // The client's process does not know the model's file, and learns the outputs' names late.
    String[] present = path.toFile().list((parent, name) -> name.matches("(?is).*\\.npy"));
    if (present != null && Arrays.stream(present).map(path::resolve).anyMatch(results::reads)) {
      InferenceFiles.requireRoom(results, OnnxModel.read(modelFile).outputs());
    }
    if (chosenProtocol.protocol() == Protocol.SIMULATE) {
      try (ResultFolder.Lock lock = results.lock()) {
        OutFolder.note("simulate computes in the clear, in one process; nothing is private");
        Session.local(
            names,
            settings,
            mpc ->
                infer(
                    mpc.party(InferenceFlags.OWNER),
                    mpc.party(InferenceFlags.CLIENT),
                    Optional.of(results)));
        return ExitStatus.OK;
      }
    }
    LoopbackCluster cluster = chosenProtocol.localCluster(names);
    try (ResultFolder.Lock lock =
        OutFolder.lockForAll(results, cluster.cluster(), member.jobId())) {
      return LocalMembers.run(cluster, Crypten.class, name -> arguments(name, modelFile, path));
    }
  }

  /**
   * Refuses what is known to be in the way of the results, and gives their folder if it is here.
   */
  private Optional<ResultFolder> check() {
    List<Path> read = new ArrayList<>(InferenceFiles.paths(inputs).values());
    read.addAll(member.files());
    Optional.ofNullable(model).ifPresent(read::add);
    Optional<Path> reportFile = report.check(read);
    if (out == null) {
      return Optional.empty();
    }
    ResultFolder folder = ResultFolder.open(out).reading(read);
    reportFile.ifPresent(folder::reserving);
    return Optional.of(folder.writing(List.of(folder.summaryOf("infer"))));
  }

  /** Each process is given only its own files. */
  private List<String> arguments(String name, Path modelFile, Path folder) {
    List<String> arguments = new ArrayList<>(List.of("infer"));
    arguments.addAll(flags.forwarded());
    if (name.equals(InferenceFlags.OWNER)) {
      arguments.add("--model=" + modelFile);
    } else if (name.equals(InferenceFlags.CLIENT)) {
      inputs.forEach(input -> arguments.add("--input=" + input));
      arguments.add("--out=" + folder);
      arguments.addAll(report.forwarded());
    }
    arguments.addAll(member.forwarded());
    arguments.addAll(chosenProtocol.forwarded());
    return arguments;
  }

  @SuppressWarnings("try")
  private int runMember(Settings settings) {
    if (member.cluster().member(member.name()).isDealer()) {
      member.dealOneJob(settings);
      return ExitStatus.OK;
    }
    PartyRun party = new PartyRun(member, settings);
    Optional<ResultFolder> folder;
    try {
      folder = check();
    } catch (IllegalArgumentException e) {
      return party.refuseFlag(e);
    }
    try (ResultFolder.Lock lock =
        folder.map(own -> OutFolder.lockAs(own, member)).orElse(() -> {})) {
      party.run(mpc -> agreeAndInfer(mpc, folder));
      return ExitStatus.OK;
    }
  }

  private void agreeAndInfer(Session mpc, Optional<ResultFolder> folder) {
    // One exchange, since each costs two rounds for every party.
    String own =
        (model != null ? "m" : "")
            + (out != null || !inputs.isEmpty() ? "i" : "")
            + (flags.publicModel ? "p" : "");
    List<String> roles = AllToAll.revealText(mpc, own);
    Function<String, List<Party>> who =
        role ->
            mpc.parties().stream().filter(party -> roles.get(party.rank()).contains(role)).toList();
    Party owner = theOne(who.apply("m"), "--model");
    Party client = theOne(who.apply("i"), "--input and --out");
    if (who.apply("p").size() % mpc.parties().size() != 0) {
      throw new IllegalArgumentException("--public-model counts only if every party gives it");
    }
    infer(owner, client, folder);
  }

  private static Party theOne(List<Party> found, String flags) {
    if (found.size() != 1) {
      throw new IllegalArgumentException(
          "exactly one party must give "
              + flags
              + ", but "
              + (found.isEmpty() ? "none does" : found + " do"));
    }
    return found.get(0);
  }

  private void infer(Party owner, Party client, Optional<ResultFolder> folder) {
    Session mpc = client.session();
    Supplier<OnnxModel> load = () -> OnnxModel.read(required(model, "--model FILE"));
    report.around(
        mpc,
        model == null ? "Inference at " + mpc.self().name() : InferenceFlags.title(model),
        () -> {
          OnnxModel shared = flags.share(owner, load);
          PrivateInference.runAndReveal(shared, client, () -> readInputs(shared, folder))
              .ifPresent(
                  outputs ->
                      InferenceFiles.write(
                          folder.orElseThrow().path(), outputs, shared.textOutputs(), mpc.cost()));
        });
  }

  private Map<String, PlainTensor> readInputs(OnnxModel shared, Optional<ResultFolder> folder) {
    required(out, "--out DIR");
    InferenceFiles.requireRoom(folder.orElseThrow(), shared.outputs());
    return InferenceFiles.read(inputs, shared);
  }

  private static String describe(String name, PlainTensor values) {
    String shown =
        values.shape().numel() > 8
            ? ""
            : " = "
                + (values.dtype() == DType.REAL
                    ? Arrays.toString(values.toDoubles())
                    : Arrays.toString(values.toLongs()));
    return name.replaceAll("\\p{Cntrl}", "?")
        + ": "
        + values.dtype()
        + " "
        + values.shape()
        + shown;
  }

  private static Path required(@Nullable Path path, String flag) {
    if (path == null) {
      throw new IllegalArgumentException("infer needs " + flag);
    }
    return path;
  }
}
