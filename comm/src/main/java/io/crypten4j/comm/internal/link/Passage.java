package io.crypten4j.comm.internal.link;

import io.crypten4j.comm.internal.Wire.Hello;
import java.net.InetSocketAddress;

/** What lies between two members, and so what the end of a connection says about the peer. */
enum Passage {
  /** Nothing but one kernel, which ends a connection when a process dies. */
  LOCAL,
  /** Routers at most, so a refusal comes from the peer's own host. */
  DIRECT,
  /** A proxy or a forwarder, which may close or refuse while the peer lives. */
  RELAYED;

  /** A relay makes a connection of its own, so the two members see different ports. */
  static Passage of(InetSocketAddress local, InetSocketAddress remote, Hello theirs) {
    if (theirs.getLocalPort() != remote.getPort() || theirs.getRemotePort() != local.getPort()) {
      return RELAYED;
    }
    boolean oneHost =
        remote.getAddress().isLoopbackAddress() || remote.getAddress().equals(local.getAddress());
    return oneHost ? LOCAL : DIRECT;
  }
}
