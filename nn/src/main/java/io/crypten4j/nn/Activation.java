package io.crypten4j.nn;

import io.crypten4j.autograd.Tensor;
import java.util.Arrays;
import java.util.List;

/**
 * An activation that can say what it is, as an export needs. It computes the same as a method
 * reference such as {@code Tensor::relu}.
 */
public final class Activation implements Layer {
  private final String name;
  private final Layer function;
  private final List<Double> settings;

  private Activation(String name, Layer function, double... settings) {
    this.name = name;
    this.function = function;
    this.settings = Arrays.stream(settings).boxed().toList();
  }

  /** Applies {@link Tensor#relu()}. */
  public static Activation relu() {
    return new Activation("relu", Tensor::relu);
  }

  /** Applies {@link Tensor#relu6()}. */
  public static Activation relu6() {
    return new Activation("relu6", Tensor::relu6);
  }

  /** Applies {@link Tensor#leakyRelu(double)}. */
  public static Activation leakyRelu(double negativeSlope) {
    return new Activation("leakyRelu", x -> x.leakyRelu(negativeSlope), negativeSlope);
  }

  /** Applies {@link Tensor#elu(double)}. */
  public static Activation elu(double alpha) {
    return new Activation("elu", x -> x.elu(alpha), alpha);
  }

  /** Applies {@link Tensor#selu()}. */
  public static Activation selu() {
    return new Activation("selu", Tensor::selu);
  }

  /** Applies {@link Tensor#hardtanh(double, double)}. */
  public static Activation hardtanh(double min, double max) {
    return new Activation("hardtanh", x -> x.hardtanh(min, max), min, max);
  }

  /** Applies {@link Tensor#hardsigmoid()}. */
  public static Activation hardsigmoid() {
    return new Activation("hardsigmoid", Tensor::hardsigmoid);
  }

  /** Applies {@link Tensor#hardswish()}. */
  public static Activation hardswish() {
    return new Activation("hardswish", Tensor::hardswish);
  }

  /** Applies {@link Tensor#sigmoid()}. */
  public static Activation sigmoid() {
    return new Activation("sigmoid", Tensor::sigmoid);
  }

  /** Applies {@link Tensor#logSigmoid()}. */
  public static Activation logSigmoid() {
    return new Activation("logSigmoid", Tensor::logSigmoid);
  }

  /** Applies {@link Tensor#tanh()}. */
  public static Activation tanh() {
    return new Activation("tanh", Tensor::tanh);
  }

  /** Applies {@link Tensor#gelu()}. */
  public static Activation gelu() {
    return new Activation("gelu", Tensor::gelu);
  }

  /** Applies {@link Tensor#geluTanh()}. */
  public static Activation geluTanh() {
    return new Activation("geluTanh", Tensor::geluTanh);
  }

  /** Applies {@link Tensor#silu()}. */
  public static Activation silu() {
    return new Activation("silu", Tensor::silu);
  }

  /** Applies {@link Tensor#softplus()}. */
  public static Activation softplus() {
    return new Activation("softplus", Tensor::softplus);
  }

  /** Applies {@link Tensor#softmax(int)}. */
  public static Activation softmax(int dim) {
    return new Activation("softmax", x -> x.softmax(dim), dim);
  }

  /** Applies {@link Tensor#logSoftmax(int)}. */
  public static Activation logSoftmax(int dim) {
    return new Activation("logSoftmax", x -> x.logSoftmax(dim), dim);
  }

  /** The name of the method that made it, such as {@code leakyRelu}. */
  public String name() {
    return name;
  }

  /** That method's arguments. */
  public List<Double> settings() {
    return settings;
  }

  @Override
  public Tensor forward(Tensor input) {
    return function.forward(input);
  }
}
