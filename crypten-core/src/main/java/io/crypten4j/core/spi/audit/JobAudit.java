package io.crypten4j.core.spi.audit;

import io.crypten4j.comm.Cluster;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Audit;
import io.crypten4j.core.audit.AuditRecord;
import io.crypten4j.core.audit.Purpose;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One member's side of one job, in its record. Each disclosure is entered before it leaves, so one
 * that cannot be entered does not leave. Without an audit, every method returns at once.
 */
public final class JobAudit {
  /** The type of a message, whose shape is its length. */
  private static final String BYTES = "bytes";

  /** The recipient of shares that leave a session. */
  public static final List<String> OUTSIDE = List.of("outside the session");

  /**
   * Further shapes of one disclosure are rounded up, so that no service's record grows for ever.
   */
  private static final int EXACT_SHAPES = 256;

  private static final JobAudit NONE = new JobAudit(null, List.of());

  private final @Nullable AuditRecord record;
  private final List<String> parties;
  private final Map<Map<String, Object>, Set<Shape>> shapes = new HashMap<>();
  private volatile @Nullable String id;

  private JobAudit(@Nullable AuditRecord record, List<String> parties) {
    this.record = record;
    this.parties = parties;
  }

  public static JobAudit of(Optional<Audit> audit, String self, List<String> parties) {
    return audit.map(given -> new JobAudit(given.of(self), parties)).orElse(NONE);
  }

  /** Enters the cluster's members, with their fingerprints. */
  public static JobAudit enterMembers(Optional<Audit> audit, String self, Cluster cluster) {
    JobAudit job = of(audit, self, cluster.parties());
    if (audit.isPresent()) {
      cluster
          .members()
          .forEach(
              member ->
                  job.member(
                      member.name(), member.isDealer() ? "dealer" : "party", member.fingerprint()));
    }
    return job;
  }

  public boolean isKept() {
    return record != null;
  }

  public void member(String name, String role, String fingerprint) {
    if (record != null) {
      Map<String, Object> fields = new LinkedHashMap<>();
      fields.put("name", name);
      fields.put("role", role);
      fields.put("fingerprint", fingerprint);
      record.note("member", fields);
    }
  }

  /** Gives later lines the job's id. A session in memory or on the user's transport has none. */
  public JobAudit named(String job) {
    if (record != null) {
      id = job;
    }
    return this;
  }

  /** The members have met, on these terms. */
  public void began(List<String> members, Map<String, String> terms) {
    if (record != null) {
      Map<String, Object> fields = fields();
      fields.put("members", members);
      fields.put("terms", new TreeMap<>(terms));
      record.count("session", fields);
    }
  }

  /** The parties have found that they all gave these options. */
  public void agreed(Map<String, String> options) {
    if (record != null) {
      Map<String, Object> fields = fields();
      fields.put("options", new TreeMap<>(options));
      record.note("agreed", fields);
    }
  }

  /** It never throws, which would hide how the session ended. A record without it is unfinished. */
  public void ended(boolean failed) {
    if (record != null) {
      Map<String, Object> fields = fields();
      fields.put("outcome", failed ? "failed" : "finished");
      try {
        record.count("session-end", fields);
      } catch (UncheckedIOException | IllegalStateException e) {
        // Nothing has been disclosed that the record lacks.
      }
    }
  }

  /** To every party. */
  public void disclose(DisclosureKind kind, DType dtype, Shape shape) {
    disclose(kind, null, parties, dtype, shape);
  }

  /** To one party, or to all if there is no recipient. */
  public void reveal(@Nullable String recipient, DType dtype, Shape shape) {
    if (record != null) {
      disclose(
          DisclosureKind.REVEAL,
          null,
          recipient == null ? parties : List.of(recipient),
          dtype,
          shape);
    }
  }

  /** One party's message, to the others. */
  public void announce(DisclosureKind kind, String from, int bytes) {
    if (record != null) {
      enter(kind, from, others(from), BYTES, Shape.of(bytes));
    }
  }

  /** What an owner tells the others of a tensor that it makes secret. */
  public void input(String owner, DType dtype, Shape shape) {
    if (record != null) {
      disclose(DisclosureKind.INPUT, owner, others(owner), dtype, shape);
    }
  }

  private List<String> others(String party) {
    return parties.stream().filter(other -> !other.equals(party)).toList();
  }

  /** The sender is null if it is the parties together. */
  public void disclose(
      DisclosureKind kind, @Nullable String from, List<String> to, DType dtype, Shape shape) {
    enter(kind, from, to, dtype.name(), shape);
  }

  private void enter(
      DisclosureKind kind, @Nullable String from, List<String> to, String type, Shape shape) {
    if (record != null) {
      Map<String, Object> fields = fields(kind, from, to);
      fields.put("type", type.toLowerCase(Locale.ROOT));
      IntStream sizes = Arrays.stream(shape.toArray());
      if (keepsExact(fields, shape)) {
        fields.put("shape", sizes.boxed().toList());
      } else {
        fields.put("shape_at_most", sizes.mapToObj(JobAudit::powerOfTwo).toList());
      }
      record.count("disclosure", fields);
    }
  }

  /** What every member learns by taking part. */
  public void discloseSteps(List<String> members) {
    if (record != null) {
      Map<String, Object> fields = fields(DisclosureKind.STEPS, null, members);
      fields.put("type", "none");
      fields.put("shape", List.of());
      record.count("disclosure", fields);
    }
  }

  private synchronized boolean keepsExact(Map<String, Object> fields, Shape shape) {
    Set<Shape> seen = shapes.computeIfAbsent(Map.copyOf(fields), key -> new HashSet<>());
    if (seen.size() < EXACT_SHAPES) {
      seen.add(shape);
    }
    return seen.contains(shape);
  }

  private static long powerOfTwo(int size) {
    return size < 2 ? size : 2L * Integer.highestOneBit(size - 1);
  }

  private Map<String, Object> fields(DisclosureKind kind, @Nullable String from, List<String> to) {
    Map<String, Object> fields = fields();
    fields.put("kind", kind.name().toLowerCase(Locale.ROOT));
    fields.put("what", kind.what);
    // An input is made on the way to a disclosure, but is not what that is for.
    if (kind != DisclosureKind.INPUT) {
      Purpose.current().ifPresent(purpose -> fields.put("purpose", purpose));
    }
    if (from != null) {
      fields.put("from", from);
    }
    fields.put("to", to);
    return fields;
  }

  private Map<String, Object> fields() {
    Map<String, Object> fields = new LinkedHashMap<>();
    Optional.ofNullable(id).ifPresent(job -> fields.put("job", job));
    return fields;
  }
}
