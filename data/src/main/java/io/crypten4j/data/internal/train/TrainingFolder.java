package io.crypten4j.data.internal.train;

import io.crypten4j.comm.spi.FileDraft;
import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.core.spi.Announced;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.files.DataErrors;
import io.crypten4j.data.internal.prepare.JobEvents;
import io.crypten4j.data.internal.read.CsvTable;
import io.crypten4j.data.spi.LocalWork;
import io.crypten4j.data.spi.ModelFiles;
import io.crypten4j.data.spi.ResultFolder;
import io.crypten4j.data.spi.Results;
import io.crypten4j.nn.Checkpoints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A running training's hold on its folder. An earlier run stays in place until this one finishes,
 * so meanwhile this one's checkpoints have another name.
 */
final class TrainingFolder {
  private final Session mpc;
  private final ResultFolder folder;
  private final ResultFolder.Lock lock;
  private final JobEvents listener;
  private final List<String> parties;
  private final Path inPlace;
  private final Path next;

  /** Where this run's checkpoints go: one of the two above. */
  private Path working;

  private TrainingFolder(Session mpc, Path path, long run, JobEvents listener) {
    this.mpc = mpc;
    this.listener = listener;
    parties = mpc.parties().stream().map(Party::name).toList();
    inPlace = ModelFiles.checkpoints(path, mpc.self().name());
    next = ModelFiles.nextCheckpoints(path, mpc.self().name());
    working = inPlace;
    folder = ResultFolder.open(path);
    lock = folder.lock("training " + run, mpc.self().rank());
  }

  /** The run's number tells the parties that may share the folder from any other run's. */
  static TrainingFolder lock(Session mpc, Path path, long run, JobEvents listener) {
    try {
      return new TrainingFolder(mpc, path, run, listener);
    } catch (DataException e) {
      mpc.abort();
      throw e;
    }
  }

  void unlock() {
    lock.close();
  }

  Path path() {
    return folder.path();
  }

  /** Refuses a table whose file is where a result goes. */
  Function<Party, CsvTable> protectingInputs(Function<Party, CsvTable> tables) {
    return party -> {
      CsvTable table = tables.apply(party);
      folder.reading(List.of(table.file())).writing(ModelFiles.places(path(), parties));
      return table;
    };
  }

  /** Opens checkpoints of which there are none yet. */
  Checkpoints startAfresh() {
    try (Results unfinished = results()) {
      if (hasFiles(next)) {
        unfinished.retire(next, inPlace);
      }
      commit(unfinished);
    }
    boolean taken = hasFiles(inPlace) || Files.exists(ModelFiles.shares(path(), mpc.self().name()));
    return open(taken ? next : inPlace);
  }

  /** The checkpoints of a run that began after the one in place, if any party knows of one. */
  Optional<Checkpoints> openLaterRun() {
    boolean here = Files.isDirectory(next);
    // A party that lacks the folder may have been the only one to finish that run.
    return Purpose.of("who holds checkpoints of a later run", () -> AllToAll.revealWho(mpc, here))
            .isEmpty()
        ? Optional.empty()
        : Optional.of(open(here ? next : inPlace));
  }

  Checkpoints openRunInPlace() {
    return open(inPlace);
  }

  Results results() {
    return folder.results(listener::note);
  }

  /**
   * Puts the results in place at all parties.
   *
   * @param trained false if the run only went over a finished model again, whose other files stay
   * @param last drafts the remaining files
   */
  void finish(Results results, boolean trained, Consumer<Results> last) {
    LocalWork.run(
        mpc,
        () -> {
          if (trained || working.equals(next)) {
            retireEarlierRun(results);
          }
          if (working.equals(next)) {
            results.rename(next, inPlace);
          }
          last.accept(results);
        });
    commit(results);
  }

  /** The earlier run may have had other parties, whose files go with it. */
  private void retireEarlierRun(Results results) {
    results.retire(ModelFiles.onnx(path()));
    List<String> here = mpc.parties().stream().filter(Party::isSelf).map(Party::name).toList();
    Set<String> owners = new LinkedHashSet<>(here);
    owners.addAll(ModelFiles.owners(path()));
    for (String owner : owners) {
      ModelFiles.model(path(), owner).forEach(results::retire);
      boolean inUse =
          owner.equals(mpc.self().name()) || (parties.contains(owner) && !here.contains(owner));
      if (working.equals(next) || !inUse) {
        results.retire(ModelFiles.checkpoints(path(), owner));
      }
    }
  }

  /** With one N at all parties, so that each finds an earlier model under the same name. */
  private void commit(Results results) {
    LocalWork.run(
        mpc,
        () ->
            results.commit(
                own ->
                    Collections.max(
                        Announced.counts(
                            mpc,
                            Purpose.of(
                                "the number of the folder for an earlier run's files",
                                () -> AllToAll.revealText(mpc, Integer.toString(own)))))));
  }

  private Checkpoints open(Path checkpoints) {
    try {
      FileDraft.createFolders(checkpoints);
    } catch (IOException e) {
      mpc.abort();
      throw DataErrors.cannot("make", checkpoints, e);
    }
    working = checkpoints;
    return Checkpoints.open(mpc, checkpoints);
  }

  private static boolean hasFiles(Path folder) {
    String[] entries = folder.toFile().list();
    return entries != null && entries.length > 0;
  }
}
