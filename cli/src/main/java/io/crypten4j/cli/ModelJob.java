package io.crypten4j.cli;

import io.crypten4j.cli.spi.ClusterOptions;
import io.crypten4j.cli.spi.CommandAudit;
import io.crypten4j.cli.spi.ExitStatus;
import io.crypten4j.cli.spi.LocalMembers;
import io.crypten4j.cli.spi.PartyRun;
import io.crypten4j.cli.spi.ProtocolOptions;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.data.spi.ResultFolder;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.spi.ModelInputs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command in which one party has a model, and another the input and, alone, the output. */
final class ModelJob {
  /** What one such command does. */
  interface Task {
    /** The command's name, and the flags that all members get. */
    List<String> arguments();

    /** The flags that only the client gets, beside {@code --out}. */
    List<String> clientArguments();

    /** Those that make a party the client, for a message. */
    String clientFlags();

    /** The client's files, if they are here, by their names in the audit record. */
    Map<String, Path> inputs();

    List<String> outputs(OnnxModel model);

    /** Refuses a model at its owner, or returns it. */
    OnnxModel checked(OnnxModel model);

    /**
     * Runs at every party, and gives the outputs at the client.
     *
     * @param reading is how the client reads its files
     */
    Optional<Map<String, PlainTensor>> run(OnnxModel model, Party client, Reading reading);
  }

  /** What the client does before and after it reads its files. */
  record Reading(Runnable before, Runnable after) {
    <T> T of(Supplier<T> files) {
      before.run();
      T read = files.get();
      after.run();
      return read;
    }
  }

  @Option(names = "--model", paramLabel = "FILE", description = "The ONNX model.")
  @Nullable Path model;

  @Option(names = "--out", paramLabel = "DIR", description = "Where NAME.npy and summary.json go.")
  @Nullable Path out;

  @Mixin InferenceFlags flags = new InferenceFlags();
  @Mixin ReportFlags report = new ReportFlags();
  @Mixin ProtocolOptions chosenProtocol = new ProtocolOptions();
  @Mixin ClusterOptions member = new ClusterOptions();
  @Mixin CommandAudit audit = new CommandAudit();

  Path modelFile(Task task) {
    return required(task, model, "--model FILE");
  }

  int run(Task task) {
    Settings settings = flags.applyTo(chosenProtocol.settings()).withNetwork(member.network());
    if (member.isMember()) {
      int inCluster = member.cluster().parties().size();
      if (flags.partyCount != null && flags.partyCount != inCluster) {
        throw new IllegalArgumentException(
            "--parties is " + flags.partyCount + ", but the cluster file has " + inCluster);
      }
      return runMember(task, settings);
    }
    return runAll(task, settings);
  }

  @SuppressWarnings("try")
  private int runAll(Task task, Settings settings) {
    Path modelFile = modelFile(task);
    Path path = required(task, out, "--out DIR");
    List<String> names = flags.parties(chosenProtocol.usualParties());
    ResultFolder results = check(task).orElseThrow();
    // The client's process does not know the model's file, and learns the outputs' names late.
    String[] present = path.toFile().list((parent, name) -> name.matches("(?is).*\\.npy"));
    if (present != null && Arrays.stream(present).map(path::resolve).anyMatch(results::reads)) {
      InferenceFiles.requireRoom(results, task.outputs(OnnxModel.read(modelFile)));
    }
    if (chosenProtocol.protocol() == Protocol.SIMULATE) {
      try (ResultFolder.Lock lock = results.lock()) {
        OutFolder.note("simulate computes in the clear, in one process; nothing is private");
        Settings audited = settings.withAudit(audit.start(InferenceFlags.OWNER));
        hashInputs(task);
        Session.local(
            names,
            audited,
            mpc ->
                compute(
                    task,
                    mpc.party(InferenceFlags.OWNER),
                    mpc.party(InferenceFlags.CLIENT),
                    Optional.of(results)));
        return ExitStatus.OK;
      }
    }
    LoopbackCluster cluster = chosenProtocol.localCluster(names);
    try (ResultFolder.Lock lock =
        OutFolder.lockForAll(results, cluster.cluster(), member.jobId())) {
      List<String> ofAudit = audit.delegate();
      return LocalMembers.run(cluster, Crypten.class, name -> arguments(task, name, ofAudit));
    }
  }

  /**
   * Refuses what is known to be in the way of the results, and gives their folder if it is here.
   */
  private Optional<ResultFolder> check(Task task) {
    List<Path> read = new ArrayList<>(task.inputs().values());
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

  private void hashInputs(Task task) {
    audit.inputs(model == null ? Map.of() : Map.of(ModelInputs.MODEL, model));
    audit.inputs(task.inputs());
  }

  /** Each process is given only its own files. */
  private List<String> arguments(Task task, String name, List<String> ofAudit) {
    List<String> arguments = new ArrayList<>(task.arguments());
    arguments.addAll(flags.forwarded());
    if (name.equals(InferenceFlags.OWNER)) {
      arguments.add("--model=" + model);
    } else if (name.equals(InferenceFlags.CLIENT)) {
      arguments.addAll(task.clientArguments());
      arguments.add("--out=" + out);
      arguments.addAll(report.forwarded());
    }
    arguments.addAll(ofAudit);
    arguments.addAll(member.forwarded());
    arguments.addAll(chosenProtocol.forwarded());
    return arguments;
  }

  @SuppressWarnings("try")
  private int runMember(Task task, Settings settings) {
    if (member.cluster().member(member.name()).isDealer()) {
      member.dealOneJob(settings.withAudit(audit.start(member.name(), member.cluster())));
      return ExitStatus.OK;
    }
    PartyRun party = new PartyRun(member, settings);
    Optional<ResultFolder> folder;
    try {
      party.keep(audit);
      folder = check(task);
      hashInputs(task);
    } catch (IllegalArgumentException e) {
      return party.refuseFlag(e);
    }
    try (ResultFolder.Lock lock =
        folder.map(own -> OutFolder.lockAs(own, member)).orElse(() -> {})) {
      party.run(mpc -> agreeAndCompute(task, mpc, folder));
      return ExitStatus.OK;
    }
  }

  private void agreeAndCompute(Task task, Session mpc, Optional<ResultFolder> folder) {
    // One exchange, since each costs two rounds for every party.
    String own =
        (model != null ? "m" : "")
            + (out != null || !task.inputs().isEmpty() ? "i" : "")
            + (flags.publicModel ? "p" : "");
    List<String> roles =
        Purpose.of(
            "who has the model and who the input, and whether the model is to be public",
            () -> AllToAll.revealText(mpc, own));
    Function<String, List<Party>> who =
        role ->
            mpc.parties().stream().filter(party -> roles.get(party.rank()).contains(role)).toList();
    Party owner = theOne(who.apply("m"), "--model");
    Party client = theOne(who.apply("i"), task.clientFlags());
    if (who.apply("p").size() % mpc.parties().size() != 0) {
      throw new IllegalArgumentException("--public-model counts only if every party gives it");
    }
    Context.of(mpc)
        .audit()
        .agreed(
            Map.of(
                "owner",
                owner.name(),
                "client",
                client.name(),
                "public-model",
                String.valueOf(flags.publicModel)));
    compute(task, owner, client, folder);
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

  private void compute(Task task, Party owner, Party client, Optional<ResultFolder> folder) {
    Session mpc = client.session();
    report.around(
        mpc,
        model == null ? "Inference at " + mpc.self().name() : InferenceFlags.title(model),
        () -> {
          OnnxModel shared = flags.share(owner, () -> task.checked(readModel(task)));
          Runnable ready =
              () -> {
                required(task, out, "--out DIR");
                InferenceFiles.requireRoom(folder.orElseThrow(), task.outputs(shared));
              };
          task.run(shared, client, new Reading(ready, audit::inputsAccepted))
              .ifPresent(
                  outputs ->
                      InferenceFiles.write(
                          folder.orElseThrow().path(), outputs, shared.textOutputs(), mpc.cost()));
        });
  }

  private OnnxModel readModel(Task task) {
    OnnxModel read = OnnxModel.read(modelFile(task));
    audit.inputsAccepted();
    ModelInputs.external(audit.record(), read.externalFiles());
    return read;
  }

  static Path required(Task task, @Nullable Path path, String flag) {
    if (path == null) {
      throw new IllegalArgumentException(task.arguments().get(0) + " needs " + flag);
    }
    return path;
  }
}
