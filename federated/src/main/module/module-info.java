// Open, since protobuf reads its classes by reflection.
open module io.crypten4j.federated {
  requires transitive io.crypten4j.nn;
  requires static org.jspecify;
  requires com.google.protobuf;
  requires io.grpc;
  requires io.grpc.netty;
  requires io.grpc.protobuf;
  requires io.grpc.stub;
  requires io.netty.common;
  requires io.netty.handler;
  requires io.netty.transport;
  requires org.slf4j;

  // For gRPC: an automatic module cannot ask for what it needs.
  requires com.google.common;
  requires com.google.common.util.concurrent.internal;
  requires com.google.gson;
  requires io.netty.codec.http2;

  exports io.crypten4j.federated;
  exports io.crypten4j.federated.averaging;
  exports io.crypten4j.federated.serving;
  exports io.crypten4j.federated.split;
}
