package io.crypten4j.comm.internal.transport;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.NetworkOptions;
import io.crypten4j.comm.internal.frames.Frames;
import io.crypten4j.comm.spi.EventLoops;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.Future;
import java.net.SocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** One member's event loop, TLS state and sockets. It ends when its last user releases it. */
public final class Endpoint {
  public static final ByteBufAllocator ALLOCATOR = PooledByteBufAllocator.DEFAULT;

  private static final int DIAL_TIMEOUT_MILLIS = 5000;

  private final Cluster cluster;
  private final Member self;
  private final NetworkOptions options;
  private final ClusterTls tls;
  private final EventLoop loop;
  private final AtomicInteger users = new AtomicInteger(1);

  public Endpoint(Cluster cluster, MemberKey key, NetworkOptions options, SslProvider provider) {
    this.cluster = cluster;
    this.self = cluster.member(key.name());
    this.options = options;
    if (!self.certificate().equals(key.certificate())) {
      throw new IllegalArgumentException(
          "this key of %s does not match its certificate in the cluster file; use the key that was made with it"
              .formatted(key.name()));
    }
    this.tls = new ClusterTls(cluster, key, provider);
    this.loop =
        EventLoops.of(1, new DefaultThreadFactory("crypten-net-" + key.name(), true)).next();
  }

  public Cluster cluster() {
    return cluster;
  }

  public Member self() {
    return self;
  }

  public NetworkOptions options() {
    return options;
  }

  /** Queues a task for the event loop. False once that has ended, and every socket with it. */
  public boolean execute(Runnable task) {
    try {
      loop.execute(task);
      return true;
    } catch (RejectedExecutionException e) {
      return false;
    }
  }

  /** Runs the task later, unless the event loop ends first. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public void after(long millis, Runnable task) {
    execute(() -> schedule(millis, task));
  }

  /** A timer that can be cancelled. Event loop only. */
  public Future<?> schedule(long millis, Runnable task) {
    return loop.schedule(task, millis, TimeUnit.MILLISECONDS);
  }

  /** Runs the task at once on the event loop, and queues it from any other thread. */
  public void run(Runnable task) {
    if (loop.inEventLoop()) {
      task.run();
    } else {
      execute(task);
    }
  }

  Channel listen(ServerSocketChannel bound, Consumer<Connection> greeter) {
    ChannelFactory<NioServerSocketChannel> adopted = () -> new NioServerSocketChannel(bound);
    return server(greeter).channelFactory(adopted).register().syncUninterruptibly().channel();
  }

  ChannelFuture listen(SocketAddress address, Consumer<Connection> greeter) {
    return server(greeter).channel(NioServerSocketChannel.class).bind(address);
  }

  ChannelFuture dial(Routes.Route route, Consumer<Connection> greeter) {
    Consumer<Connection> routed =
        connection -> {
          route.newProxyHandler().ifPresent(connection.channel().pipeline()::addLast);
          greeter.accept(connection);
        };
    return new Bootstrap()
        .group(loop)
        .channel(NioSocketChannel.class)
        .disableResolver()
        .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, DIAL_TIMEOUT_MILLIS)
        .handler(initializer(true, routed))
        .connect(route.target());
  }

  public void retain() {
    users.incrementAndGet();
  }

  /** Never called on the event loop, since the last call waits for that to end. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public void release() {
    if (users.decrementAndGet() == 0) {
      loop.parent().shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
      tls.close();
    }
  }

  private ServerBootstrap server(Consumer<Connection> greeter) {
    return new ServerBootstrap().group(loop).childHandler(initializer(false, greeter));
  }

  private ChannelInitializer<Channel> initializer(boolean dialling, Consumer<Connection> greeter) {
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) {
        var reads = new AdaptiveRecvByteBufAllocator(2048, 2048, 2 * Frames.MAX_BYTES);
        channel
            .config()
            .setAllocator(ALLOCATOR)
            .setRecvByteBufAllocator(reads.maxMessagesPerRead(2))
            .setWriteBufferWaterMark(
                new WriteBufferWaterMark(Frames.MAX_BYTES, 2 * Frames.MAX_BYTES))
            .setOption(ChannelOption.TCP_NODELAY, true);
        Connection connection = new Connection(channel, cluster);
        greeter.accept(connection);
        channel.pipeline().addLast(tls.newHandler(ALLOCATOR, dialling), connection);
      }
    };
  }
}
