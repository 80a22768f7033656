package io.crypten4j.test.failures;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.comm.Member;
import io.crypten4j.comm.spi.FreePorts;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.Socket;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * An HTTP, SOCKS 4a and SOCKS 5 proxy. It knows its own names only, and each is a loopback port.
 */
final class Proxy implements Closeable {
  static final String LOGIN = "ann:open@sesame";

  private enum Outcome {
    OPEN("200 OK", 0),
    FORBIDDEN("403 Forbidden", 2),
    DOWN("503 Service Unavailable", 5);

    final String http;
    final byte socks;

    Outcome(String http, int socks) {
      this.http = http;
      this.socks = (byte) socks;
    }
  }

  private final Sockets sockets = new Sockets();
  private final Map<String, Integer> names = new ConcurrentHashMap<>();
  private final int port = sockets.listen(FreePorts.HOST, 0, this::serve).getLocalPort();

  /** Completes when a caller has been told that its target does not listen. */
  final CompletableFuture<Boolean> foundNobody = new CompletableFuture<>();

  /** The same member, under a name that only this proxy knows. */
  Member to(Member target) {
    return to(target, 7000);
  }

  Member to(Member target, int publicPort) {
    String host = target.name() + "_host.invalid";
    names.put(host + ":" + publicPort, target.port());
    return Member.of(target.name(), host, publicPort, target.isDealer(), target.certificate());
  }

  String url(String scheme, String login) {
    return scheme + "://" + login + "@" + FreePorts.HOST + ":" + port;
  }

  @Override
  public void close() throws IOException {
    sockets.close();
  }

  private void serve(Socket caller) throws IOException {
    try (caller) {
      DataInputStream in = new DataInputStream(caller.getInputStream());
      switch (in.read()) {
        case 4 -> socks4(in, caller);
        case 5 -> socks5(in, caller);
        default -> http(in, caller);
      }
    }
  }

  private void http(DataInputStream in, Socket caller) throws IOException {
    String request = until(in, "\r\n\r\n");
    if (request.contains("Basic " + Base64.getEncoder().encodeToString(LOGIN.getBytes(UTF_8)))) {
      tunnel(request.split(" ", 3)[1], caller, outcome -> status(outcome.http));
    } else {
      caller.getOutputStream().write(status("407 Proxy Authentication Required"));
    }
  }

  private void socks4(DataInputStream in, Socket caller) throws IOException {
    in.skipNBytes(1);
    int wanted = in.readUnsignedShort();
    in.skipNBytes(4);
    until(in, "\0");
    tunnel(
        until(in, "\0") + ":" + wanted,
        caller,
        outcome -> new byte[] {0, (byte) (outcome == Outcome.OPEN ? 90 : 91), 0, 0, 0, 0, 0, 0});
  }

  private void socks5(DataInputStream in, Socket caller) throws IOException {
    OutputStream out = caller.getOutputStream();
    counted(in);
    out.write(new byte[] {5, 2});
    in.skipNBytes(1);
    boolean known = LOGIN.equals(counted(in) + ":" + counted(in));
    out.write(new byte[] {1, (byte) (known ? 0 : 1)});
    if (known) {
      in.skipNBytes(4);
      String address = counted(in) + ":" + in.readUnsignedShort();
      tunnel(address, caller, outcome -> new byte[] {5, outcome.socks, 0, 1, 0, 0, 0, 0, 0, 0});
    }
  }

  private void tunnel(String address, Socket caller, Function<Outcome, byte[]> reply)
      throws IOException {
    if (!names.containsKey(address)) {
      caller.getOutputStream().write(reply.apply(Outcome.FORBIDDEN));
      return;
    }
    try (Socket called = sockets.dial(names.get(address))) {
      caller.getOutputStream().write(reply.apply(Outcome.OPEN));
      Sockets.inBackground(
          () -> {
            try (caller) {
              called.getInputStream().transferTo(caller.getOutputStream());
            }
          });
      caller.getInputStream().transferTo(called.getOutputStream());
    } catch (ConnectException e) {
      caller.getOutputStream().write(reply.apply(Outcome.DOWN));
      foundNobody.complete(true);
    }
  }

  private static byte[] status(String status) {
    return ("HTTP/1.1 " + status + "\r\nContent-Length: 0\r\n\r\n").getBytes(UTF_8);
  }

  private static String counted(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readUnsignedByte()), UTF_8);
  }

  private static String until(DataInputStream in, String end) throws IOException {
    StringBuilder text = new StringBuilder();
    while (text.indexOf(end) < 0) {
      text.append((char) in.readUnsignedByte());
    }
    return text.substring(0, text.indexOf(end));
  }
}
