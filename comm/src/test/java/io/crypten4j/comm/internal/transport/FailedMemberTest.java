package io.crypten4j.comm.internal.transport;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Job;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.internal.failure.JobState;
import io.crypten4j.comm.internal.frames.Handshake;
import io.crypten4j.comm.internal.link.Call;
import io.crypten4j.comm.internal.link.Switchboard;
import io.crypten4j.comm.internal.link.TlsLink;
import io.netty.handler.ssl.SslProvider;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FailedMemberTest {
  /**
   * A failure wakes the user's thread before the event loop is asked to pass it on. Here that
   * thread closes in between, and the loop writes all that it has by then.
   */
  @Test
  void isNotTakenForOneThatLeft() {
    LoopbackCluster cluster = LoopbackCluster.create(List.of("a", "b"), null);
    NetworkOptions options = NetworkOptions.defaults();
    Job job = Members.job("job", "a", "b");
    Hello hello = Handshake.hello(job, options);
    Endpoint endpoint = new Endpoint(cluster.cluster(), cluster.key("a"), options, SslProvider.JDK);
    JobState state = new JobState("a");
    TlsLink link = new TlsLink(state, endpoint, "b", () -> {});
    Switchboard switchboard = new Switchboard(endpoint);
    switchboard.open(
        new Switchboard.Desk() {
          @Override
          public void admit(Call call) {
            call.answer(hello);
            link.attach(call, hello, switchboard);
            link.tellReady();
          }

          @Override
          public boolean isOnlyHomeOf(String jobId) {
            return true;
          }
        },
        null);
    try (Communicator b = Members.join(cluster, "b", job, options).join()) {
      b.send("a", new long[1]);
      link.receive(new long[1], 0, 1);
      Failure failure = state.fail(new Failure("lab", "lab is cut off"));
      link.sayGoodbye();
      endpoint.execute(() -> link.abandon(failure));
      assertThatThrownBy(() -> b.receive("a", 1)).hasMessage("lab is cut off");
    } finally {
      endpoint.release();
    }
  }
}
