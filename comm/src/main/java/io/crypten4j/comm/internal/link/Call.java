package io.crypten4j.comm.internal.link;

import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.transport.Connection;
import io.crypten4j.comm.internal.transport.Dialler;
import org.jspecify.annotations.Nullable;

/**
 * A connection on which the peer has greeted.
 *
 * @param dialler made the connection, unless the peer did
 */
public record Call(Connection connection, Hello theirs, @Nullable Dialler dialler) {
  public String peer() {
    return connection.peer();
  }

  /** Greets back, unless this side spoke first. */
  public void answer(Hello ours) {
    if (dialler == null) {
      connection.greet(ours);
    }
  }
}
