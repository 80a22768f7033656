package io.crypten4j.inspector;

import java.util.List;

/** What some operations took. */
record Cost(long rounds, long bytes, long dealerBytes, double seconds) {
  static final Cost NONE = new Cost(0, 0, 0, 0);

  static Cost of(List<Node> nodes) {
    return nodes.stream().map(Node::cost).reduce(NONE, Cost::plus);
  }

  Cost plus(Cost other) {
    return new Cost(
        rounds + other.rounds,
        bytes + other.bytes,
        dealerBytes + other.dealerBytes,
        seconds + other.seconds);
  }
}
