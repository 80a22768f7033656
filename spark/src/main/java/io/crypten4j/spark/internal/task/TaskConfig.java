package io.crypten4j.spark.internal.task;

import io.crypten4j.comm.Job;
import io.crypten4j.comm.Member;
import java.io.Serializable;
import java.security.cert.X509Certificate;
import java.util.List;

/**
 * All that Spark carries to the tasks of one attempt about their connections. It holds no secret.
 *
 * @param attempt names the job, the call and the attempt, alike at all parties
 * @param members the parties, and then the dealer if the protocol has one
 * @param driver where this party's driver waits for its tasks
 */
public record TaskConfig(
    String attempt,
    List<Card> members,
    Card driver,
    String keyFile,
    PortRange ports,
    TaskSettings settings)
    implements Serializable {
  /** A member, in a form that Spark can send. */
  public record Card(String name, String address, boolean dealer, X509Certificate certificate)
      implements Serializable {
    public static Card of(Member member) {
      return new Card(member.name(), member.address(), member.isDealer(), member.certificate());
    }

    Member member() {
      return Member.at(name, address, dealer, certificate);
    }
  }

  Job job(int partition, List<String> names) {
    return Job.of(attempt + "/partition-" + partition, names);
  }
}
