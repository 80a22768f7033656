package io.crypten4j.test.failures;

import io.crypten4j.comm.spi.FreePorts;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The loopback sockets and threads of a test's relay or proxy, which all end together. */
final class Sockets implements Closeable {
  interface Task {
    void run() throws IOException;
  }

  interface Service {
    void serve(Socket caller) throws IOException;
  }

  private final Queue<Closeable> open = new ConcurrentLinkedQueue<>();

  /** Serves each caller on a thread of its own. */
  ServerSocket listen(String host, int port, Service service) {
    try {
      ServerSocket server = new ServerSocket(port, 200, InetAddress.getByName(host));
      open.add(server);
      inBackground(
          () -> {
            while (true) {
              Socket caller = kept(server.accept());
              inBackground(() -> service.serve(caller));
            }
          });
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Socket dial(int port) throws IOException {
    return kept(new Socket(InetAddress.getByName(FreePorts.HOST), port));
  }

  @Override
  public void close() throws IOException {
    for (Closeable socket = open.poll(); socket != null; socket = open.poll()) {
      socket.close();
    }
  }

  static void inBackground(Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException closed) {
                // The connection or the test is over.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  private Socket kept(Socket socket) throws IOException {
    open.add(socket);
    socket.setTcpNoDelay(true);
    return socket;
  }
}
