package io.crypten4j.comm.spi;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import java.util.concurrent.ThreadFactory;

/** Event loops that both Netty 4.1 and 4.2 can make, since an application may pin either. */
public final class EventLoops {
  private EventLoops() {}

  @SuppressWarnings("deprecation") // Its successor is in 4.2 only.
  public static EventLoopGroup of(int threads, ThreadFactory factory) {
    return new NioEventLoopGroup(threads, factory);
  }
}
