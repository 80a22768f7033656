package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.Job;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.internal.Wire.Control;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.handler.ssl.SslProvider;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;

/** Holds a member's key, but sends only what a test tells it to: not even heartbeats. */
final class FakePeer implements AutoCloseable {
  private final Endpoint endpoint;
  private final CompletableFuture<Connection> secured = new CompletableFuture<>();
  final CompletableFuture<Control> answer = new CompletableFuture<>();
  final CompletableFuture<Boolean> dropped = new CompletableFuture<>();

  FakePeer(LoopbackCluster cluster, String name, String target) throws InterruptedException {
    endpoint =
        new Endpoint(
            cluster.cluster(), cluster.key(name), NetworkOptions.defaults(), SslProvider.JDK);
    Member member = cluster.cluster().member(target);
    InetSocketAddress address = new InetSocketAddress(member.host(), member.port());
    while (!endpoint.dial(address, this::greet).await().isSuccess()) {
      Thread.sleep(10);
    }
    secured.join();
  }

  FakePeer send(Control control) {
    endpoint.execute(() -> secured.join().send(control));
    return this;
  }

  FakePeer sendFrame(int header, int bodyBytes) {
    var frame = Unpooled.buffer().writeIntLE(header).writeZero(bodyBytes);
    endpoint.execute(() -> secured.join().write(frame));
    return this;
  }

  /** In one write, so that no silence time-out can fall between the two messages. */
  FakePeer enter(Job job) {
    var both =
        Unpooled.wrappedBuffer(
            Frames.encode(
                UnpooledByteBufAllocator.DEFAULT, Handshake.hello(job, NetworkOptions.defaults())),
            Frames.encode(UnpooledByteBufAllocator.DEFAULT, Frames.READY));
    var frames = Unpooled.buffer().writeBytes(both);
    both.release();
    endpoint.execute(() -> secured.join().write(frames));
    return this;
  }

  @Override
  public void close() {
    endpoint.release();
  }

  private void greet(Connection connection) {
    connection.handTo(
        new Connection.Owner() {
          @Override
          public void secured() {
            secured.complete(connection);
          }

          @Override
          public void control(Control control) {
            answer.complete(control);
          }

          @Override
          public void lost(Throwable cause) {
            dropped.complete(true);
          }
        });
  }
}
