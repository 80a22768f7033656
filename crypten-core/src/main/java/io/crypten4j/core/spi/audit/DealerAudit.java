package io.crypten4j.core.spi.audit;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Job;
import io.crypten4j.core.audit.Audit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What a dealer knows of a job: who took part, on which terms, and how it ended. */
public final class DealerAudit {
  private DealerAudit() {}

  /**
   * Enters a job, deals it, and enters its end.
   *
   * @param job is null on a transport that names none
   * @param deal tells whether the job succeeded, and closes the communicator
   */
  public static boolean around(
      Optional<Audit> audit, Communicator communicator, @Nullable Job job, BooleanSupplier deal) {
    JobAudit record;
    try {
      record = JobAudit.of(audit, communicator.name(), List.of());
      if (job != null) {
        record.named(job.id());
      }
      record.began(communicator.members(), job == null ? Map.of() : job.terms());
    } catch (RuntimeException e) {
      communicator.abort("it cannot write its audit record");
      communicator.close();
      throw e;
    }
    boolean succeeded = false;
    try {
      succeeded = deal.getAsBoolean();
      return succeeded;
    } finally {
      record.ended(!succeeded);
    }
  }
}
