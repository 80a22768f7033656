package io.crypten4j.cli;

import io.crypten4j.cli.spi.CommandAudit;
import io.crypten4j.cli.spi.ExitStatus;
import io.crypten4j.data.LearnerKind;
import io.crypten4j.data.Preprocessing;
import io.crypten4j.data.Score;
import io.crypten4j.data.Summary;
import io.crypten4j.data.Table;
import io.crypten4j.data.spi.ModelFiles;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code crypten demo}: {@code train} on a bundled data set, with an account of what happened. */
@Command(
    name = "demo",
    description = "Watch a clinic and a lab train one model, as three processes over TLS.")
final class DemoCommand implements Callable<Integer> {
  private static final String INTRODUCTION =
      """
      A clinic and a lab hold different measurements of the same %d patients.
      Only the clinic knows the diagnoses, and neither may show its file to the other.
      Data: Breast Cancer Wisconsin (Diagnostic), by Wolberg, Mangasarian, Street and
      Street; UCI Machine Learning Repository, CC BY 4.0.

      Starting the clinic, the lab and a dealer as three processes over TLS ...
      """;

  private static final String OUTCOME =
      """

      The clinic alone, %2d columns in the clear:  %s
      Both together,    %2d columns in secret:     %s
      That took %d rounds and %.1f s.

      What each member got to see
        clinic  its own file, and that the lab gives the model %d inputs
        lab     its own file, and that the clinic gives %d inputs and a label of 2 classes
        both    that their ids line up, the joint scores, and %.1f MB of masked values
                that look random; not the model, nor any patient's result
        dealer  the operations and their shapes, and no value at all; it sent %.1f MB
      This holds if all follow the program, and the dealer colludes with neither.

      For your own files, see 'crypten train --help'.
      """;

  @Mixin CommandAudit audit = new CommandAudit();

  @Override
  public Integer call() throws IOException {
    Path folder = Files.createTempDirectory("crypten-demo-");
    try {
      return run(folder);
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      }
    }
  }

  private int run(Path folder) throws IOException {
    Path clinicFile = unpack("clinic.csv", folder);
    Path labFile = unpack("lab.csv", folder);
    TrainCommand train = new TrainCommand();
    train.flags.data = List.of("clinic=" + clinicFile, "lab=" + labFile);
    train.flags.id = List.of("id");
    train.flags.label = "diagnosis";
    train.flags.out = folder;
    train.job.audit = audit;
    // Trees take four times the rounds, and add nothing on this table.
    train.flags.learner = LearnerKind.LINEAR;

    Table clinic = Table.read(clinicFile, "id");
    print(INTRODUCTION, clinic.rows());
    int status = train.runAll();
    if (status != ExitStatus.OK) {
      return status;
    }
    Summary joint = Summary.read(ModelFiles.summary(folder));
    Score alone = joint.alone().orElseThrow();
    int atClinic = clinic.columns().size() - 2;
    int atLab = Table.read(labFile, "id").columns().size() - 1;
    print(
        OUTCOME,
        atClinic,
        alone,
        atClinic + atLab,
        joint.score(),
        joint.rounds(),
        joint.seconds(),
        inputs(folder, "lab"),
        inputs(folder, "clinic"),
        joint.bytes() / 1e6,
        joint.dealerBytes() / 1e6);
    return ExitStatus.OK;
  }

  private static int inputs(Path folder, String owner) {
    return Preprocessing.read(ModelFiles.preprocessing(folder, owner)).width();
  }

  private static Path unpack(String name, Path folder) throws IOException {
    try (InputStream in =
        Objects.requireNonNull(DemoCommand.class.getResourceAsStream("demo/" + name))) {
      Files.copy(in, folder.resolve(name));
    }
    return folder.resolve(name);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void print(String format, Object... values) {
    String.format(Locale.ROOT, format, values).lines().forEach(System.out::println);
  }
}
