module io.crypten4j.autograd {
  requires transitive io.crypten4j.core;
  requires static org.jspecify;

  exports io.crypten4j.autograd;
  exports io.crypten4j.autograd.spi;
}
