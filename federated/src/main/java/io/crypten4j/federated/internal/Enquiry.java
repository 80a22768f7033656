package io.crypten4j.federated.internal;

import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.PeerException;
import io.crypten4j.federated.AttestationException;
import io.crypten4j.federated.Policy;
import io.crypten4j.federated.Roster;
import io.grpc.Channel;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyChannelBuilder;
import java.time.Duration;
import java.util.function.Function;

/**
 * One public question to a server that is pinned but not attested, by which a client learns what
 * job to attest. Nothing secret may be sent this way.
 */
public final class Enquiry {
  private Enquiry() {}

  /** Waits for the server to start. The call must set its own deadline. */
  public static <T> T ask(
      Roster roster, MemberKey key, String name, Duration patience, Function<Channel, T> rpc) {
    try (Line probe = Line.to(roster, key, name, Policy.forJob(""), 1 << 16)) {
      probe.attest(patience);
    } catch (AttestationException expected) {
      // Any report shows that the server is up and lets this client in.
    }
    Member server = roster.server(name);
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(server.host(), server.port())
            .sslContext(Tls.client(key, seen -> seen.equals(server.certificate())))
            .disableServiceConfigLookUp()
            .build();
    try {
      return rpc.apply(channel);
    } catch (StatusRuntimeException e) {
      throw new PeerException(
          name, server + " does not describe such a service (" + e.getStatus().getCode() + ")");
    } finally {
      channel.shutdownNow();
    }
  }
}
