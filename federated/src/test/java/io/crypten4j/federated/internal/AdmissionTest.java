package io.crypten4j.federated.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.spi.Validity;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.Roster;
import io.grpc.Attributes;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.Status;
import java.lang.reflect.Proxy;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("long")
@Timeout(60)
class AdmissionTest {
  /** A call on a connection that was made with this certificate, whenever that was. */
  private static final class Call extends ServerCall<String, String> {
    private final X509Certificate[] chain;
    private Status status = Status.OK;

    Call(MemberKey key) {
      chain = new X509Certificate[] {key.certificate()};
    }

    @Override
    public Attributes getAttributes() {
      Object session =
          Proxy.newProxyInstance(
              null, new Class<?>[] {SSLSession.class}, (self, method, arguments) -> chain);
      return Attributes.newBuilder()
          .set(Grpc.TRANSPORT_ATTR_SSL_SESSION, (SSLSession) session)
          .build();
    }

    @Override
    public void close(Status closing, Metadata trailers) {
      status = closing;
    }

    @Override
    public void request(int messages) {}

    @Override
    public void sendHeaders(Metadata headers) {}

    @Override
    public void sendMessage(String message) {}

    @Override
    public boolean isCancelled() {
      return false;
    }

    @Override
    public MethodDescriptor<String, String> getMethodDescriptor() {
      throw new UnsupportedOperationException();
    }
  }

  @Test
  void anOpenConnectionIsOfNoUseOnceItsCertificateHasExpired() throws InterruptedException {
    LoopbackRoster local = LoopbackRoster.create(List.of("a", "b"), null, List.of("ann"));
    MemberKey brief = MemberKey.generate("bob", Duration.ofSeconds(1));
    while (Validity.problem(brief.certificate()).isEmpty()) {
      Thread.sleep(20);
    }
    List<String> callers = new ArrayList<>();
    Call late = new Call(brief);
    try (ClientSockets sockets = new ClientSockets("a")) {
      Roster roster = local.roster().withClient(ClientCard.of(brief));
      Admission admission = new Admission(roster, local.key("a"), "job", sockets);
      for (Call call : List.of(new Call(local.key("ann")), late)) {
        admission.interceptCall(
            call,
            new Metadata(),
            (admitted, headers) -> {
              callers.add(Admission.caller().name());
              return new ServerCall.Listener<>() {};
            });
      }
    }

    assertThat(callers).containsExactly("ann");
    assertThat(late.status.getCode()).isEqualTo(Status.Code.PERMISSION_DENIED);
    assertThat(late.status.getDescription()).contains("bob expired on", "--renew");
  }
}
