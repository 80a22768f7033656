package io.crypten4j.core.internal.session;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.DisagreementException;
import io.crypten4j.comm.Job;
import io.crypten4j.comm.Link;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.TlsNetwork;
import io.crypten4j.comm.spi.Validity;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.internal.mpc.Members;
import io.crypten4j.core.spi.audit.JobAudit;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** Puts a session together from its transport, its keys and its protocol. */
public final class Sessions {
  /** Raised whenever parties or a dealer of two versions would compute different words. */
  private static final int PROTOCOL_VERSION = 7;

  private Sessions() {}

  public static Session connect(Cluster cluster, MemberKey key, String job, Settings settings) {
    Job joined = job(cluster, key, job, settings);
    JobAudit audit = JobAudit.enterMembers(settings.audit(), key.name(), cluster).named(job);
    return over(
        TlsNetwork.connect(cluster, key, joined, settings.network()), settings, parties -> audit);
  }

  /** The job that the key's party would join. It refuses one that could never start. */
  public static Job job(Cluster cluster, MemberKey key, String id, Settings settings) {
    requireNetworked(settings);
    requireParties(cluster.parties(), settings);
    if (!cluster.parties().contains(key.name())) {
      throw new IllegalArgumentException(
          "the key is that of '" + key.name() + "', but the parties are " + cluster.parties());
    }
    List<String> members = new ArrayList<>(cluster.parties());
    if (settings.protocol().hasDealer()) {
      members.add(
          cluster
              .dealer()
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          "the "
                              + settings.protocol()
                              + " protocol needs a dealer, and the cluster file names none")));
    }
    Validity.requireOwn(key.certificate());
    for (String name : members) {
      Optional<String> outdated = Validity.problem(cluster.member(name).certificate());
      if (outdated.isPresent()) {
        throw new DisagreementException(name, outdated.get());
      }
    }
    return Job.of(id, members).withTerms(terms(settings));
  }

  public static Session over(Communicator communicator, Settings settings) {
    return over(
        communicator,
        settings,
        parties -> JobAudit.of(settings.audit(), communicator.name(), parties));
  }

  private static Session over(
      Communicator communicator, Settings settings, Function<List<String>, JobAudit> audit) {
    try {
      requireNetworked(settings);
      return open(communicator, settings, audit);
    } catch (RuntimeException e) {
      communicator.abort(
          e instanceof PeerException
              ? String.valueOf(e.getMessage())
              : "it could not open its session");
      communicator.close();
      throw e;
    }
  }

  private static Session open(
      Communicator communicator, Settings settings, Function<List<String>, JobAudit> audit) {
    List<String> members = communicator.members();
    List<String> parties =
        List.copyOf(members.subList(0, members.size() - (settings.protocol().hasDealer() ? 1 : 0)));
    requireParties(parties, settings);
    if (!parties.contains(communicator.name())) {
      throw new IllegalArgumentException(
          communicator.name() + " is the last member, and so the dealer, which has no session");
    }
    Members all = new Members(parties, communicator, settings);
    confirmTerms(all.links(), settings);
    return start(all, members, audit.apply(parties));
  }

  static Session simulate(List<String> parties, Settings settings) {
    Members all = new Members(parties, null, settings);
    return start(all, parties, JobAudit.of(settings.audit(), parties.get(0), parties));
  }

  private static Session start(Members all, List<String> members, JobAudit audit) {
    audit.began(members, terms(all.settings()));
    audit.discloseSteps(members);
    return new PartySession(all, Schemes.of(all.settings().protocol()).start(all), audit);
  }

  public static void requireParties(List<String> parties, Settings settings) {
    Schemes.of(settings.protocol()).requireParties(parties);
    if (Set.copyOf(parties).size() < parties.size()) {
      throw new IllegalArgumentException("the parties " + parties + " repeat a name");
    }
  }

  private static void requireNetworked(Settings settings) {
    if (settings.protocol() == Protocol.SIMULATE) {
      throw new IllegalArgumentException(
          "the simulate protocol runs in one process: start it with Session.local");
    }
  }

  private static SortedMap<String, String> terms(Settings settings) {
    SortedMap<String, String> terms = new TreeMap<>();
    terms.put("protocol", settings.protocol().toString());
    terms.put("protocol version", String.valueOf(PROTOCOL_VERSION));
    terms.put(
        "traffic limit",
        settings.trafficLimitBytes() == Long.MAX_VALUE
            ? "none"
            : settings.trafficLimitBytes() + " bytes");
    terms.put("fractional bits", String.valueOf(settings.fractionalBits()));
    return terms;
  }

  /** A transport of the user's own may have no handshake. */
  private static void confirmTerms(List<Link> links, Settings settings) {
    String ours = terms(settings).toString();
    for (Link link : links) {
      link.send(ours.getBytes(StandardCharsets.UTF_8));
      link.flush();
    }
    for (Link link : links) {
      String theirs = new String(link.receive(1024), StandardCharsets.UTF_8);
      if (!theirs.equals(ours)) {
        throw new PeerException(
            link.peer(),
            "the settings differ: " + link.peer() + " has " + theirs + ", not " + ours);
      }
    }
  }
}
