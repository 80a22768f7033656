package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.Job;
import io.crypten4j.comm.LoopbackCluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.internal.Wire.Control;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.frames.Frames;
import io.crypten4j.comm.internal.frames.Handshake;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelFuture;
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
    // A port that closes between two of its turns drops the calls that it has not yet taken.
    while (!secured.isDone()) {
      ChannelFuture dialled = endpoint.dial(new Routes.Route(address, null, address), this::greet);
      while (dialled.await().channel().isOpen() && !secured.isDone()) {
        Thread.sleep(1);
      }
      Thread.sleep(secured.isDone() ? 0 : 10);
    }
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

  /** Greets as a member on the same machine does, and is ready. */
  FakePeer enter(Job job) {
    Connection connection = secured.join();
    Hello.Builder hello =
        Handshake.hello(job, NetworkOptions.defaults()).toBuilder()
            .setLocalPort(connection.localAddress().getPort())
            .setRemotePort(connection.remoteAddress().getPort());
    return sendTogether(Frames.hello(hello.build()), Frames.READY);
  }

  /** In one write, so that no silence time-out can fall between the messages. */
  FakePeer sendTogether(Control... controls) {
    var frames = Unpooled.buffer();
    for (Control control : controls) {
      var frame = Frames.encode(UnpooledByteBufAllocator.DEFAULT, control);
      frames.writeBytes(frame);
      frame.release();
    }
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
            if (secured.isDone()) {
              dropped.complete(true);
            }
          }
        });
  }
}
