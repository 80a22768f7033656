package io.crypten4j.inspector;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(300)
class RerunsTest {
  @Test
  void anExitThatOnlyTheEarlierRunHeardEndsTheNextOne() {
    List<Integer> precisions = new ArrayList<>();
    Reruns reruns =
        new Reruns(
            Recorded.PARTIES,
            Recorded.SIMULATE,
            mpc -> {
              precisions.add(mpc.settings().fractionalBits());
              Recorded.secret(mpc, 1).reveal();
            },
            InspectorOptions.defaults());
    reruns.loop(
        run -> {
          Server server = Server.start(run);
          run.get().controls().leave(OptionalInt.of(12));
          server.close();
          return server;
        });
    assertThat(precisions).containsExactly(16, 12);
  }
}
