package io.crypten4j.spark;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.crypten4j.spark.internal.task.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;

/** An HTTP proxy to the test's own loopback ports. */
final class CountingProxy implements AutoCloseable {
  final AtomicInteger tunnels = new AtomicInteger();
  private final ServerSocket port = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

  CountingProxy() throws IOException {
    Threads.start("proxy", this::takeCall);
  }

  String url() {
    return "http://127.0.0.1:" + port.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    port.close();
  }

  private void takeCall() {
    try (Socket caller = port.accept()) {
      Threads.start("proxy", this::takeCall);
      var request = new BufferedReader(new InputStreamReader(caller.getInputStream(), US_ASCII));
      String first =
          request.lines().takeWhile(line -> !line.isEmpty()).reduce((a, b) -> a).orElseThrow();
      int target = Integer.parseInt(first.replaceAll(".*:(\\d+) .*", "$1"));
      try (Socket called = new Socket(port.getInetAddress(), target)) {
        tunnels.incrementAndGet();
        caller.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(US_ASCII));
        Threads.start("proxy", () -> copy(called, caller));
        copy(caller, called);
      }
    } catch (IOException e) {
      // The target does not listen yet, or the test is over.
    }
  }

  private static void copy(Socket from, Socket to) {
    try (to) {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException e) {
      // One side has hung up.
    }
  }
}
