// Open, since protobuf reads its classes by reflection.
open module io.crypten4j.nn {
  requires transitive io.crypten4j.autograd;
  requires static org.jspecify;
  requires com.google.protobuf;
  requires org.slf4j;

  exports io.crypten4j.nn;
  exports io.crypten4j.nn.onnx;
  exports io.crypten4j.nn.spi;
}
