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

  /** For a whole function, the way through the parts that the program spelled out. */
  private @Nullable List<Edge> spelledOut;

  /** Whether a whole function's gradient may pass this node by. */
  boolean mayBeBypassed;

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

  /** A node whose gradient goes to a whole function's, unless a part's gradient is wanted. */
  static Node bypassing(Node parts, Node whole) {
    Node node = new Node(List.of(new Edge(whole, g -> g)), parts.tag);
    node.spelledOut = parts.edges;
    return node;
  }

  List<Edge> edges(boolean throughParts) {
    if (edges == null) {
      throw new IllegalStateException(
          "an earlier backward pass freed this part of the graph: use backwardRetainingGraph(), or detach() the tensor that outlives its step");
    }
    return throughParts && spelledOut != null ? spelledOut : edges;
  }

  void release() {
    if (!leaf) {
      edges = null;
      spelledOut = null;
    }
  }
}
