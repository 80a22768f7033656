// Open, since protobuf reads its classes by reflection.
open module io.crypten4j.core {
  requires transitive io.crypten4j.comm;
  requires static jdk.incubator.vector;
  requires static org.jspecify;
  requires com.google.protobuf;
  requires io.crypten4j.crypto;
  requires java.management;
  requires jdk.management;
  requires org.slf4j;

  exports io.crypten4j.core;
  exports io.crypten4j.core.audit;
  exports io.crypten4j.core.io;
  exports io.crypten4j.core.keeper;
  exports io.crypten4j.core.spi;
  exports io.crypten4j.core.spi.audit;
  exports io.crypten4j.core.spi.format;
  exports io.crypten4j.core.spi.math;
  exports io.crypten4j.core.spi.resources;
  exports io.crypten4j.core.spi.tensor;
  exports io.crypten4j.core.spi.tensor.ops;
  exports io.crypten4j.core.spi.words.kernels;
  exports io.crypten4j.core.spi.words.kernels.ntt;
  exports io.crypten4j.core.spi.words.kernels.products;
  exports io.crypten4j.core.spi.words.layout;
  exports io.crypten4j.core.spi.words.random;
  exports io.crypten4j.core.spi.words.ring;
  exports io.crypten4j.core.stock;

  uses io.crypten4j.core.spi.words.ring.DeviceProvider;
}
