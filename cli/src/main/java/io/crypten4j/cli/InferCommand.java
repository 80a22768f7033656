package io.crypten4j.cli;

import io.crypten4j.cli.internal.ClusterOptions;
import io.crypten4j.cli.internal.ExitStatus;
import io.crypten4j.cli.internal.LocalMembers;
import io.crypten4j.cli.internal.ProtocolOptions;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.PrivateInference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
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
      runMember(settings);
      return ExitStatus.OK;
    }
    Path modelFile = required(model, "--model FILE");
    Path folder = required(out, "--out DIR");
    List<String> names = flags.parties(chosenProtocol.usualParties());
    report.check();
    if (chosenProtocol.protocol() == Protocol.SIMULATE) {
      System.err.println(
          "note: simulate computes in the clear, in one process; nothing is private");
      Session.local(
          names,
          settings,
          mpc -> infer(mpc.party(InferenceFlags.OWNER), mpc.party(InferenceFlags.CLIENT)));
      return ExitStatus.OK;
    }
    return LocalMembers.run(
        chosenProtocol.localCluster(names),
        Crypten.class,
        name -> arguments(name, modelFile, folder));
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

  private void runMember(Settings settings) {
    if (member.cluster().member(member.name()).isDealer()) {
      member.dealOneJob(settings);
      return;
    }
    try (Session mpc = Session.connect(member.cluster(), member.key(), member.jobId(), settings)) {
      Party owner = theOneWho(mpc, model != null, "--model");
      Party client = theOneWho(mpc, out != null || !inputs.isEmpty(), "--input and --out");
      if (partiesWho(mpc, flags.publicModel).size() % mpc.parties().size() != 0) {
        throw new IllegalArgumentException("--public-model counts only if every party gives it");
      }
      report.check();
      infer(owner, client);
    }
  }

  private static List<Party> partiesWho(Session mpc, boolean here) {
    return mpc.parties().stream()
        .filter(party -> mpc.revealFrom(party, () -> new byte[here ? 1 : 0]).length > 0)
        .toList();
  }

  private static Party theOneWho(Session mpc, boolean here, String flags) {
    List<Party> found = partiesWho(mpc, here);
    if (found.size() != 1) {
      throw new IllegalArgumentException(
          "exactly one party must give "
              + flags
              + ", but "
              + (found.isEmpty() ? "none does" : found + " do"));
    }
    return found.get(0);
  }

  private void infer(Party owner, Party client) {
    Session mpc = client.session();
    Supplier<OnnxModel> load = () -> OnnxModel.read(required(model, "--model FILE"));
    report.around(
        mpc,
        model == null ? "Inference at " + mpc.self().name() : InferenceFlags.title(model),
        () ->
            PrivateInference.runAndReveal(flags.share(owner, load), client, this::readInputs)
                .ifPresent(
                    outputs ->
                        InferenceFiles.write(required(out, "--out DIR"), outputs, mpc.cost())));
  }

  private Map<String, PlainTensor> readInputs() {
    OutFolder.requireWritable(required(out, "--out DIR"));
    return InferenceFiles.read(inputs);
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
