package io.crypten4j.test.fuzz;

import io.crypten4j.core.OverflowException;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.internal.wire.SharesHeader;
import io.crypten4j.data.JointPrediction;
import io.crypten4j.data.JointTraining;
import io.crypten4j.data.PredictionOptions;
import io.crypten4j.data.Table;
import io.crypten4j.data.TrainingListener;
import io.crypten4j.data.TrainingOptions;
import io.crypten4j.test.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * The header of each learner's {@code model.shares}, with which a simulation predicts, and of its
 * last checkpoint, from which one resumes.
 */
final class TrainedModelTarget extends SampleTarget {
  private static final List<String> RUNS =
      List.of(
          "joined/trees-simulated",
          "joined/linear-simulated",
          "joined/mlp-simulated",
          "pooled/trees-simulated");
  private static final String MODEL = "/clinic/model.shares";
  private static final String CHECKPOINT = "/clinic/checkpoints/checkpoint-2.shares";
  private static final List<String> FILES =
      Stream.of(MODEL, CHECKPOINT).flatMap(file -> RUNS.stream().map(run -> run + file)).toList();
  private static final List<String> PARTIES = List.of("clinic", "lab");
  private static final Settings SIMULATED = Settings.defaults().withProtocol(Protocol.SIMULATE);

  private final Path folder;
  private final Map<Path, Table> tables = new HashMap<>();

  TrainedModelTarget(Path folder) throws IOException {
    super(FILES.stream().map(file -> stored(file).header().toByteArray()).toList());
    this.folder = folder;
    for (String run : RUNS) {
      Samples.copy("0.2.0/" + run, Files.createDirectories(folder.resolve(run)));
    }
  }

  private static StoredShares stored(String file) {
    return StoredShares.read(Samples.at("0.2.0/" + file));
  }

  @Override
  protected byte[] edited(int sample, byte[] bytes, SplittableRandom random) throws IOException {
    return MessageEdit.of(SharesHeader.parser(), bytes, random);
  }

  @Override
  protected boolean reads(int sample, byte[] bytes) throws IOException {
    Optional<SharesHeader> header = Inputs.message(SharesHeader.parser(), bytes);
    if (header.isEmpty()) {
      return false;
    }
    String run = RUNS.get(sample % RUNS.size());
    try {
      // A checkpoint that is refused as a file is passed over, and the training would start afresh.
      return SharesTarget.describes(stored(FILES.get(sample)).with(header.get()))
          && Checks.refusable(
              sample < RUNS.size()
                  ? () -> predict(run, header.get())
                  : () -> resume(run, header.get()));
    } catch (OverflowException wordsOfAnotherScale) {
      return false;
    }
  }

  void predict(String run, SharesHeader header) throws IOException {
    Inputs.write(folder.resolve(run + MODEL), stored(run + MODEL).with(header));
    PredictionOptions options =
        PredictionOptions.of(folder.resolve(run), "id").withNotes(note -> {});
    Session.local(
        PARTIES,
        SIMULATED,
        mpc ->
            JointPrediction.revealTo(mpc, "clinic", me -> table(run, me.name() + "-new"), options));
  }

  void resume(String run, SharesHeader header) throws IOException {
    Path out = Files.createTempDirectory(folder, "resumed");
    Path file = Path.of(out + CHECKPOINT);
    Files.createDirectories(file.getParent());
    Files.write(file, stored(run + CHECKPOINT).with(header));
    TrainingOptions resumed =
        TrainingOptions.of("id", "y")
            .withFolder(out)
            .withResume(true)
            .withEpochs(run.contains("mlp") ? 60 : 8)
            .withListener(new TrainingListener() {});
    TrainingOptions options = run.contains("trees") ? resumed.withDepth(2) : resumed;
    try {
      Session.local(
          PARTIES,
          SIMULATED,
          mpc -> JointTraining.trainRevealingScore(mpc, me -> table(run, me.name()), options));
    } finally {
      Inputs.delete(out);
    }
  }

  private Table table(String run, String name) {
    return tables.computeIfAbsent(
        Samples.at("0.2.0/" + run).resolveSibling(name + ".csv"), file -> Table.read(file, "id"));
  }
}
