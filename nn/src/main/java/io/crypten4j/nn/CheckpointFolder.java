package io.crypten4j.nn;

import io.crypten4j.core.io.SaveInfo;
import io.crypten4j.core.io.Shares;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One party's numbered checkpoint files. */
record CheckpointFolder(Path path) {
  private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);
  private static final Pattern SAVED = Pattern.compile("checkpoint-([1-9]\\d{0,16})\\.shares");
  private static final Pattern DRAFT = Pattern.compile("\\.checkpoint-\\d+\\.shares\\.\\w+\\.tmp");

  Path file(long number) {
    return path.resolve("checkpoint-" + number + ".shares");
  }

  /** Each file by its number, empty unless it is whole and this party's. Deletes the drafts. */
  Map<Long, Optional<SaveInfo>> scan(String party) {
    Map<Long, Optional<SaveInfo>> saves = new TreeMap<>();
    try {
      if (!Files.isDirectory(path)) {
        Files.createDirectories(path);
      }
      try (DirectoryStream<Path> files = Files.newDirectoryStream(path)) {
        for (Path file : files) {
          String name = String.valueOf(file.getFileName());
          Matcher saved = SAVED.matcher(name);
          if (saved.matches()) {
            saves.put(
                Long.parseLong(saved.group(1)),
                describe(file).filter(save -> save.isSimulated() || save.party().equals(party)));
          } else if (DRAFT.matcher(name).matches()) {
            Files.deleteIfExists(file);
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          "cannot keep checkpoints in "
              + path
              + "; expected a folder that can be made, read and written to",
          e);
    }
    return saves;
  }

  /** A file too many does no harm, so a failure does not end the training. */
  void delete(long number) {
    try {
      Files.deleteIfExists(file(number));
    } catch (IOException e) {
      LOG.warn("could not delete the old checkpoint {}", file(number), e);
    }
  }

  private static Optional<SaveInfo> describe(Path file) {
    try {
      return Optional.of(Shares.describe(file));
    } catch (IllegalArgumentException | UncheckedIOException e) {
      LOG.warn("ignoring a checkpoint: {}", e.getMessage());
      return Optional.empty();
    }
  }
}
