// Open, since protobuf reads its classes by reflection.
open module io.crypten4j.comm {
  requires static org.jspecify;
  requires com.google.protobuf;
  requires io.crypten4j.crypto;
  requires io.netty.buffer;
  requires io.netty.common;
  requires io.netty.handler;
  requires io.netty.handler.proxy;
  requires io.netty.transport;
  requires org.slf4j;

  // For protobuf: an automatic module cannot ask for what it needs.
  requires java.logging;
  requires jdk.unsupported;

  // Netty finds BoringSSL only in modules that something requires.
  requires io.netty.tcnative.classes.openssl;
  requires io.netty.internal.tcnative.openssl.linux.aarch_64;
  requires io.netty.internal.tcnative.openssl.linux.x86_64;
  requires io.netty.internal.tcnative.openssl.osx.aarch_64;
  requires io.netty.internal.tcnative.openssl.osx.x86_64;
  requires io.netty.internal.tcnative.openssl.windows.x86_64;

  exports io.crypten4j.comm;
  exports io.crypten4j.comm.spi;
  exports io.crypten4j.comm.spi.tls;
}
