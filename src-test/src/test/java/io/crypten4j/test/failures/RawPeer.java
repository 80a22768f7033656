package io.crypten4j.test.failures;

import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.internal.Wire.Control;
import io.crypten4j.comm.internal.Wire.Hello;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import javax.net.SocketFactory;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Speaks to a test's own members with the JDK's sockets, to send what the library never would. */
final class RawPeer {
  private RawPeer() {}

  static SSLContext tls(Path keyFile, List<Member> trusted) throws Exception {
    String encoded = Files.readString(keyFile).replaceAll("(?s).*private-key = (\\S+).*", "$1");
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry(
        "own",
        KeyFactory.getInstance("EC")
            .generatePrivate(new PKCS8EncodedKeySpec(Base64.getDecoder().decode(encoded))),
        new char[0],
        new Certificate[] {MemberKey.read(keyFile).certificate()});
    for (Member member : trusted) {
      store.setCertificateEntry(member.name(), member.certificate());
    }
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, new char[0]);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("SunX509");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLSv1.3");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }

  /** Connects as soon as the member listens. */
  static Socket dial(SocketFactory factory, Member target) throws Exception {
    long deadline = System.nanoTime() + Processes.PATIENCE.toNanos();
    while (true) {
      try {
        Socket socket = factory.createSocket(InetAddress.getByName(target.host()), target.port());
        socket.setSoTimeout((int) Processes.PATIENCE.toMillis());
        return socket;
      } catch (ConnectException e) {
        if (System.nanoTime() > deadline) {
          throw e;
        }
        Thread.sleep(20);
      }
    }
  }

  static byte[] frame(int header, byte[] body) {
    ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + body.length);
    return frame.order(ByteOrder.LITTLE_ENDIAN).putInt(header).put(body).array();
  }

  static void sendHello(Socket socket, int wireVersion) throws IOException {
    Hello.Builder hello = Hello.newBuilder().setWireVersion(wireVersion).setJobId("job");
    byte[] body = Control.newBuilder().setHello(hello).build().toByteArray();
    socket.getOutputStream().write(frame(Integer.MIN_VALUE | body.length, body));
  }
}
