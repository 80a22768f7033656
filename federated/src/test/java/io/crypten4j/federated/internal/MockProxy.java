package io.crypten4j.federated.internal;

import io.crypten4j.comm.spi.FreePorts;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;

/**
 * An HTTP and SOCKS5 proxy that notes what it is asked for, and leads everyone to one local port.
 */
final class MockProxy implements AutoCloseable {
  final List<String> targets = new CopyOnWriteArrayList<>();
  private final ServerSocket port = new ServerSocket(0, 8, InetAddress.getByName(FreePorts.HOST));
  private final int serverPort;
  private final String login;

  /** The login is {@code USER:PASSWORD}. */
  MockProxy(int serverPort, String login) throws IOException {
    this.serverPort = serverPort;
    this.login = login;
    background(
        () -> {
          while (true) {
            Socket client = port.accept();
            background(() -> serve(client));
          }
        });
  }

  String address() {
    return FreePorts.HOST + ":" + port.getLocalPort();
  }

  private long serve(Socket client) throws IOException {
    try (client) {
      DataInputStream in = new DataInputStream(client.getInputStream());
      OutputStream out = client.getOutputStream();
      if (!(in.read() == 5 ? admitsBySocks(in, out) : admitsByHttp(in, out))) {
        return 0;
      }
      try (Socket server = new Socket(FreePorts.HOST, serverPort)) {
        background(() -> server.getInputStream().transferTo(out));
        return in.transferTo(server.getOutputStream());
      }
    }
  }

  private boolean admitsByHttp(InputStream in, OutputStream out) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      head.append((char) new DataInputStream(in).readByte());
    }
    targets.add(head.toString().split(" ", -1)[1]);
    boolean known = head.indexOf(Base64.getEncoder().encodeToString(bytes(login))) > 0;
    out.write(
        bytes("HTTP/1.1 " + (known ? "200 OK" : "407 Who") + "\r\ncontent-length: 0\r\n\r\n"));
    return known;
  }

  private boolean admitsBySocks(DataInputStream in, OutputStream out) throws IOException {
    counted(in);
    out.write(new byte[] {5, 2});
    in.skipNBytes(1);
    boolean known = login.equals(counted(in) + ":" + counted(in));
    out.write(new byte[] {1, (byte) (known ? 0 : 1)});
    if (known) {
      in.skipNBytes(4);
      targets.add(counted(in) + ":" + in.readUnsignedShort());
      out.write(new byte[] {5, 0, 0, 1, 0, 0, 0, 0, 0, 0});
    }
    return known;
  }

  private static String counted(InputStream in) throws IOException {
    return new String(in.readNBytes(in.read()), StandardCharsets.US_ASCII);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.US_ASCII);
  }

  /** The work ends when its socket does. */
  private static void background(Callable<?> work) {
    Thread thread = new Thread(new FutureTask<>(work));
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    port.close();
  }
}
