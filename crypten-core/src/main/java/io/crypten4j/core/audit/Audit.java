package io.crypten4j.core.audit;

import io.crypten4j.comm.spi.FileDraft;
import io.crypten4j.comm.spi.FileErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A program's audit records: a new file for each member that runs in it. Give it to {@link
 * io.crypten4j.core.Settings#withAudit}, and close it after the last session. Any number of
 * sessions and threads may share one.
 */
public final class Audit implements AutoCloseable {
  private final Path folder;
  private final AuditKey key;
  private final String program;
  private final Map<String, AuditRecord> records = new LinkedHashMap<>();
  private boolean closed;

  private Audit(Path folder, AuditKey key, String program) {
    this.folder = folder;
    this.key = key;
    this.program = program;
  }

  /**
   * Keeps records in a folder, which is made if need be. No file in it is ever replaced.
   *
   * @param key hashes the inputs. Keep it apart from the records
   * @param program names what is run, as {@code train} does for the command
   */
  public static Audit open(Path folder, AuditKey key, String program) {
    try {
      FileDraft.createFolders(folder);
    } catch (IOException e) {
      throw FileErrors.cannot("keep audit records in", folder, e);
    }
    return new Audit(folder, key, program);
  }

  /** The member's record, which the first call starts. A simulation has only its first party's. */
  public synchronized AuditRecord of(String member) {
    if (closed) {
      throw new IllegalStateException("the audit is closed; close it after its last session");
    }
    return records.computeIfAbsent(member, name -> new AuditRecord(folder, key, program, name));
  }

  /** The records that have been started. */
  public synchronized List<AuditRecord> records() {
    return List.copyOf(records.values());
  }

  /** Ends the records. A session that still uses them can disclose nothing more. */
  @Override
  public synchronized void close() {
    closed = true;
    records.values().forEach(AuditRecord::close);
  }
}
