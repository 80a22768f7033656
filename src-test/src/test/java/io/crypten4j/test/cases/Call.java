package io.crypten4j.test.cases;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.crypten4j.autograd.Tensor;
import java.util.List;

/** A case's arguments: tensors and JSON values by position, and JSON values by name. */
record Call(List<Object> args, JsonObject named) {
  Tensor x() {
    return tensor(0);
  }

  /**
   * Null if it is not given. A number becomes a public scalar, and stays an integer if it is
   * written as one.
   */
  Tensor tensor(int position) {
    Object arg = position < args.size() ? args.get(position) : null;
    if (!(arg instanceof JsonElement number)) {
      return (Tensor) arg;
    }
    if (number.isJsonNull()) {
      return null;
    }
    return number.toString().matches("-?\\d+")
        ? Tensor.ofLongs(number.getAsLong()).reshape()
        : Tensor.scalar(number.getAsDouble());
  }

  List<Tensor> tensors() {
    return args.stream().map(Tensor.class::cast).toList();
  }

  double number(int position) {
    return ((JsonElement) args.get(position)).getAsDouble();
  }

  boolean has(String name) {
    return named != null && named.has(name) && !named.get(name).isJsonNull();
  }

  double number(String name, double otherwise) {
    return has(name) ? named.get(name).getAsDouble() : otherwise;
  }

  int integer(String name, int otherwise) {
    return (int) number(name, otherwise);
  }

  boolean flag(String name, boolean otherwise) {
    return has(name) ? named.get(name).getAsBoolean() : otherwise;
  }

  String text(String name, String otherwise) {
    return has(name) ? named.get(name).getAsString() : otherwise;
  }

  int[] ints(String name, int... otherwise) {
    return has(name) ? ints(named.get(name)) : otherwise;
  }

  static int[] ints(JsonElement value) {
    return value.isJsonArray()
        ? value.getAsJsonArray().asList().stream().mapToInt(JsonElement::getAsInt).toArray()
        : new int[] {value.getAsInt()};
  }

  int dim(int otherwise) {
    return integer("dim", otherwise);
  }

  int[] dims() {
    return ints("dim");
  }

  boolean keepdim() {
    return flag("keepdim", false);
  }
}
