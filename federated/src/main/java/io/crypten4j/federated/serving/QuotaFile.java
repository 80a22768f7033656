package io.crypten4j.federated.serving;

import io.crypten4j.federated.internal.quota.QuotaStore;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;

/**
 * The file in which a model's owner counts its clients' rows. It may be used while the server runs,
 * which sees a change at its next query.
 */
public final class QuotaFile {
  private final QuotaStore store;

  private QuotaFile(QuotaStore store) {
    this.store = store;
  }

  /** A file that a server has made. */
  public static QuotaFile open(Path file) {
    return new QuotaFile(QuotaStore.open(file));
  }

  /** The clients that have used rows or have a limit of their own, sorted. */
  public List<String> clients() {
    return store.read().clients();
  }

  /** The rows that have been answered under this name. */
  public long used(String client) {
    return store.read().used(client);
  }

  /** The client's own limit, if it has one in place of that in the terms. */
  public OptionalLong limit(String client) {
    return store.read().limit(client);
  }

  /** Sets how many rows the client may have answered in all, those used so far included. */
  public void setLimit(String client, long rows) {
    store.setLimit(client, rows);
  }
}
