package io.crypten4j.core.io;

import io.crypten4j.core.ArithmeticSharedTensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.TensorValue;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** A save, loaded into a session. */
public final class LoadedShares {
  private final SaveInfo info;
  private final Map<String, TensorValue> tensors;

  LoadedShares(SaveInfo info, Map<String, TensorValue> tensors) {
    this.info = info;
    this.tensors = Collections.unmodifiableMap(new LinkedHashMap<>(tensors));
  }

  /** The save's id and this party's metadata. */
  public SaveInfo info() {
    return info;
  }

  /** The secret and the plain tensors, in the order in which they were given. */
  public Map<String, TensorValue> tensors() {
    return tensors;
  }

  /** The secret tensor with this name. */
  public ArithmeticSharedTensor secret(String name) {
    if (get(name) instanceof ArithmeticSharedTensor secret) {
      return secret;
    }
    throw new IllegalArgumentException("the saved tensor '" + name + "' is plain, not secret");
  }

  /** The plain tensor with this name. */
  public PlainTensor plain(String name) {
    if (get(name) instanceof PlainTensor plain) {
      return plain;
    }
    throw new IllegalArgumentException("the saved tensor '" + name + "' is secret, not plain");
  }

  private TensorValue get(String name) {
    TensorValue tensor = tensors.get(name);
    if (tensor == null) {
      throw new IllegalArgumentException(
          "the save has no tensor '" + name + "'; it has " + tensors.keySet());
    }
    return tensor;
  }
}
