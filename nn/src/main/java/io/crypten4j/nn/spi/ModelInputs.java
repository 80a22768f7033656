package io.crypten4j.nn.spi;

import io.crypten4j.core.audit.AuditRecord;
import java.nio.file.Path;
import java.util.List;

/** Enters a model's files in its owner's audit record. */
public final class ModelInputs {
  /** The name of the model's own file. */
  public static final String MODEL = "model";

  private ModelInputs() {}

  /** Hashes the files of weights that lie beside a model, which its own file only names. */
  public static void external(AuditRecord record, List<Path> files) {
    for (int i = 0; i < files.size(); i++) {
      record.input("external data " + (i + 1), files.get(i));
    }
  }
}
