package io.crypten4j.test.failures;

import io.crypten4j.comm.Member;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A loopback relay that can go silent without closing anything, like a pulled cable. */
final class Cable implements Closeable {
  private final List<Closeable> sockets = new CopyOnWriteArrayList<>();
  private volatile boolean cut;

  /** The same member, as reached through this relay. */
  Member to(Member target) {
    try {
      ServerSocket port = new ServerSocket(0, 50, InetAddress.getByName(target.host()));
      sockets.add(port);
      inBackground(() -> relay(port, target));
      return Member.of(
          target.name(),
          target.host(),
          port.getLocalPort(),
          target.isDealer(),
          target.certificate());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void cut() {
    cut = true;
  }

  @Override
  public void close() throws IOException {
    for (Closeable socket : sockets) {
      socket.close();
    }
  }

  private void relay(ServerSocket port, Member target) throws IOException {
    while (true) {
      Socket near = port.accept();
      sockets.add(near);
      try {
        Socket far = new Socket(port.getInetAddress(), target.port());
        sockets.add(far);
        inBackground(() -> copy(near, far));
        inBackground(() -> copy(far, near));
      } catch (IOException notUpYet) {
        near.close();
      }
    }
  }

  private void copy(Socket from, Socket to) throws IOException {
    byte[] buffer = new byte[1 << 16];
    to.setTcpNoDelay(true);
    for (int n; (n = from.getInputStream().read(buffer)) > 0 && !cut; ) {
      to.getOutputStream().write(buffer, 0, n);
    }
  }

  private interface Task {
    void run() throws IOException;
  }

  private static void inBackground(Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException closed) {
                // The test is over.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
