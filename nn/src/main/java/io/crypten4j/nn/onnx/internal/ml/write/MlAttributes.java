package io.crypten4j.nn.onnx.internal.ml.write;

import com.google.protobuf.ByteString;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.nn.onnx.internal.graph.Attributes;
import io.crypten4j.nn.onnx.internal.graph.ExternalData;
import io.crypten4j.nn.onnx.internal.graph.Graphs;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.AttributeProto;
import io.crypten4j.nn.onnx.internal.wire.NodeProto;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A classical node's attributes. A list that is absent is empty. */
public record MlAttributes(NodeProto node, ExternalData external) {
  public boolean has(String name) {
    return Graphs.attribute(node, name).isPresent();
  }

  private AttributeProto get(String name) {
    return Graphs.attribute(node, name).orElse(AttributeProto.getDefaultInstance());
  }

  public long integer(String name, long otherwise) {
    return Attributes.integer(node, name, otherwise);
  }

  public double real(String name, double otherwise) {
    return Attributes.real(node, name, otherwise);
  }

  public String text(String name, String otherwise) {
    return Attributes.text(node, name, otherwise);
  }

  /** From a list or a tensor, as are the next two. */
  public long[] integers(String name) {
    return get(name).hasT() ? tensor(name).toLongs() : Attributes.integers(node, name);
  }

  /** Also looks for the doubles of {@code name_as_tensor}. */
  public double[] reals(String name) {
    String given = has(name + "_as_tensor") ? name + "_as_tensor" : name;
    return get(given).hasT() ? tensor(given).toDoubles() : Attributes.reals(node, given);
  }

  public List<String> texts(String name) {
    AttributeProto attribute = get(name);
    return (attribute.hasT() ? attribute.getT().getStringDataList() : attribute.getStringsList())
        .stream().map(ByteString::toStringUtf8).toList();
  }

  /** The standard's number for a tensor's element type. */
  public int tensorType(String name) {
    return get(name).getT().getDataType();
  }

  private PlainTensor tensor(String name) {
    return Tensors.decode(external.resolve(get(name).getT()));
  }

  /** A constant by its name, or by its number in the enum's order. */
  public <T extends Enum<T>> T choice(String name, T otherwise) {
    T[] all = otherwise.getDeclaringClass().getEnumConstants();
    AttributeProto given = get(name);
    return !has(name)
        ? otherwise
        : Stream.of(all)
            .filter(
                each ->
                    given.hasS()
                        ? each.name().equals(given.getS().toStringUtf8())
                        : Arrays.asList(all).indexOf(each) == given.getI())
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "its " + name + " is none of " + Arrays.toString(all)));
  }
}
