package io.crypten4j.autograd;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A tensor's place in the graph. It holds only what its gradient rules need, and not the tensor.
 */
final class Node {
  /** The way to one input: its node, and its gradient as a function of this node's. */
  record Edge(Node target, UnaryOperator<Tensor> rule) {}

  private final boolean leaf;
  private @Nullable List<Edge> edges;

  /** A leaf's gradient so far. */
  @Nullable Tensor accumulated;

  /** An observer's name for the operation that made the tensor. */
  final @Nullable Object tag;

  Node(List<Edge> edges, @Nullable Object tag) {
    this.tag = tag;
    this.leaf = edges.isEmpty();
    this.edges = edges;
  }

  static Node leaf() {
    return new Node(List.of(), null);
  }

  boolean isLeaf() {
    return leaf;
  }

  List<Edge> edges() {
    if (edges == null) {
      throw new IllegalStateException(
          "an earlier backward pass freed this part of the graph: use backwardRetainingGraph(), or detach() the tensor that outlives its step");
    }
    return edges;
  }

  void release() {
    if (!leaf) {
      edges = null;
    }
  }
}
