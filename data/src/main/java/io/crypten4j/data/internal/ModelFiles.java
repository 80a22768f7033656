package io.crypten4j.data.internal;

import io.crypten4j.core.io.SaveInfo;
import io.crypten4j.core.io.Shares;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;

/** The names of the files in a training's folder that others read too. */
public final class ModelFiles {
  private ModelFiles() {}

  /** The summary, which marks a finished run. */
  public static Path summary(Path folder) {
    return folder.resolve("summary.json");
  }

  /** A party's fitted preprocessing. */
  public static Path preprocessing(Path folder, String party) {
    return folder.resolve(party).resolve("preprocessing.json");
  }

  /** A party's shares of the model. */
  public static Path shares(Path folder, String party) {
    return folder.resolve(party).resolve("model.shares");
  }

  /** What a party's saved model says of itself, if there is a whole one. */
  public static Optional<SaveInfo> saved(Path folder, String party) {
    try {
      return Optional.of(Shares.describe(shares(folder, party)));
    } catch (IllegalArgumentException | UncheckedIOException e) {
      return Optional.empty();
    }
  }
}
