package io.crypten4j.nn;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Shape;
import java.util.Random;
import java.util.random.RandomGenerator;

/**
 * Self-attention and then a feed-forward network, each with a residual path and a layer norm. It
 * takes {@code [batch, positions, features]}, or the same without the batch.
 */
public final class TransformerEncoderLayer extends AbstractLayer {
  /** The layer's immutable settings. */
  public static final class Options {
    private final double dropout;
    private final Layer activation;
    private final double epsilon;
    private final boolean normFirst;
    private final boolean bias;
    private final boolean causal;

    private Options(
        double dropout,
        Layer activation,
        double epsilon,
        boolean normFirst,
        boolean bias,
        boolean causal) {
      this.dropout = dropout;
      this.activation = activation;
      this.epsilon = epsilon;
      this.normFirst = normFirst;
      this.bias = bias;
      this.causal = causal;
    }

    /** Dropout of 0.1, ReLU, an epsilon of 1e-5, norms last, biases, and not causal. */
    public static Options defaults() {
      return new Options(0.1, Activation.relu(), 1e-5, false, true, false);
    }

    /** The probability of every dropout. */
    public Options withDropout(double dropout) {
      return new Options(dropout, activation, epsilon, normFirst, bias, causal);
    }

    /** The feed-forward network's activation. */
    public Options withActivation(Layer activation) {
      return new Options(dropout, activation, epsilon, normFirst, bias, causal);
    }

    /** The norms' epsilon. */
    public Options withEpsilon(double epsilon) {
      return new Options(dropout, activation, epsilon, normFirst, bias, causal);
    }

    /** Whether each norm comes before its block. */
    public Options withNormFirst(boolean normFirst) {
      return new Options(dropout, activation, epsilon, normFirst, bias, causal);
    }

    /** Whether the projections and the norms have biases. */
    public Options withBias(boolean bias) {
      return new Options(dropout, activation, epsilon, normFirst, bias, causal);
    }

    /** Whether no position looks at a later one. */
    public Options withCausal(boolean causal) {
      return new Options(dropout, activation, epsilon, normFirst, bias, causal);
    }

    /** The probability of every dropout. */
    public double dropout() {
      return dropout;
    }

    /** The feed-forward network's activation. */
    public Layer activation() {
      return activation;
    }

    /** The norms' epsilon. */
    public double epsilon() {
      return epsilon;
    }

    /** Whether each norm comes before its block, and not after the residual sum. */
    public boolean normFirst() {
      return normFirst;
    }

    /** Whether the projections and the norms have biases. */
    public boolean bias() {
      return bias;
    }

    /** Whether no position looks at a later one, as in a decoder. */
    public boolean causal() {
      return causal;
    }
  }

  private final Options options;
  private final MultiheadAttention attention;
  private final Linear linear1;
  private final Linear linear2;
  private final LayerNorm norm1;
  private final LayerNorm norm2;
  private final Layer activation;
  private final Dropout dropout;

  /** With PyTorch's defaults, and so many hidden features in the feed-forward network. */
  public TransformerEncoderLayer(int features, int heads, int hidden) {
    this(features, heads, hidden, Options.defaults());
  }

  /** The same with initial values from the generator. */
  public TransformerEncoderLayer(int features, int heads, int hidden, RandomGenerator random) {
    this(features, heads, hidden, Options.defaults(), random);
  }

  /** With other settings. */
  public TransformerEncoderLayer(int features, int heads, int hidden, Options options) {
    this(features, heads, hidden, options, new Random());
  }

  /** With other settings, and initial values from the generator. */
  public TransformerEncoderLayer(
      int features, int heads, int hidden, Options options, RandomGenerator random) {
    boolean bias = options.bias();
    this.options = options;
    attention =
        child(
            "self_attn", new MultiheadAttention(features, heads, options.dropout(), bias, random));
    linear1 = child("linear1", new Linear(features, hidden, bias, random));
    linear2 = child("linear2", new Linear(hidden, features, bias, random));
    norm1 = child("norm1", new LayerNorm(Shape.of(features), options.epsilon(), true, bias));
    norm2 = child("norm2", new LayerNorm(Shape.of(features), options.epsilon(), true, bias));
    activation = child("activation", options.activation());
    dropout = child("dropout", new Dropout(options.dropout()));
  }

  /** The settings. */
  public Options options() {
    return options;
  }

  @Override
  public Tensor forward(Tensor input) {
    return forward(input, AttentionMask.none());
  }

  /** Applies the layer under a mask. */
  public Tensor forward(Tensor input, AttentionMask mask) {
    AttentionMask whole = options.causal() ? mask.withCausal() : mask;
    Tensor attended = residual(input, norm1, x -> attention.forward(x, whole));
    return residual(
        attended,
        norm2,
        x -> linear2.forward(dropout.forward(activation.forward(linear1.forward(x)))));
  }

  private Tensor residual(Tensor x, Layer norm, Layer block) {
    return options.normFirst()
        ? x.add(dropout.forward(block.forward(norm.forward(x))))
        : norm.forward(x.add(dropout.forward(block.forward(x))));
  }
}
