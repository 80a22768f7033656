package io.crypten4j.spark;

import io.crypten4j.nn.Layer;
import java.io.Serializable;
import java.util.function.Supplier;

/** Makes a new model of one form, at the driver and in every task. It should capture no data. */
@FunctionalInterface
public interface Architecture extends Supplier<Layer>, Serializable {}
