module io.crypten4j.crypto {
  requires static org.jspecify;
  requires java.logging;

  exports io.crypten4j.crypto.spi;
}
