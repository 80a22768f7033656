package io.crypten4j.nn.onnx;

import com.google.protobuf.InvalidProtocolBufferException;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.UntrustedInputs;
import io.crypten4j.nn.onnx.internal.wire.InputShapes;
import io.crypten4j.nn.spi.CodedModel;
import io.crypten4j.nn.spi.InputCoding;
import io.crypten4j.nn.spi.OutputCoding;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** Runs a model on one party's inputs, and reveals the outputs to that party alone. */
public final class PrivateInference {
  private PrivateInference() {}

  /**
   * Returns the model if it can run with all its inputs secret. An owner calls this in the supplier
   * of {@link OnnxModel#secretFrom}, so that a model that cannot is never sent.
   *
   * @throws IllegalArgumentException naming a node whose setting depends on an input's values
   */
  public static OnnxModel checkModel(OnnxModel model) {
    model.requireInputsCanBeSecret();
    return model;
  }

  /**
   * Makes the checks on inputs that {@link #runAndReveal} makes, without a session.
   *
   * @throws IllegalArgumentException naming an input that is missing, extra or of the wrong shape
   */
  public static void checkInputs(OnnxModel model, Map<String, PlainTensor> inputs) {
    encoded(model, inputs);
  }

  /**
   * Every party calls this with its side of the model. All inputs are secret, integers too, and the
   * others learn their shapes. The supplier runs at the client only, where the inputs are checked.
   *
   * @return the outputs by name at the client, and nothing elsewhere
   * @throws IllegalArgumentException at the client, also for a row that a classical model rejects
   */
  public static Optional<Map<String, PlainTensor>> runAndReveal(
      OnnxModel model, Party client, Supplier<Map<String, PlainTensor>> inputs) {
    checkModel(model);
    CodedModel coded = model.coded();
    AtomicReference<Map<String, PlainTensor>> own = new AtomicReference<>();
    List<String> ofWords =
        coded.inputs().keySet().stream()
            .filter(name -> coded.inputs().get(name) != InputCoding.NUMBERS)
            .toList();
    // Integers have no class to announce, so one message serves for all the coded inputs.
    byte[] announced =
        Purpose.of(
            "whether the client's inputs fit the model, and the shapes of coded ones",
            () ->
                client
                    .session()
                    .revealFrom(
                        client,
                        () -> {
                          Map<String, PlainTensor> words = encoded(model, inputs.get());
                          own.set(words);
                          InputShapes.Builder shapes = InputShapes.newBuilder();
                          ofWords.forEach(
                              name ->
                                  shapes
                                      .addShapesBuilder()
                                      .addAllSizes(
                                          Arrays.stream(
                                                  Objects.requireNonNull(words.get(name))
                                                      .shape()
                                                      .toArray())
                                              .boxed()
                                              .toList()));
                          return shapes.build().toByteArray();
                        }));
    Map<String, Shape> shapes = shapes(announced, ofWords, client);
    Map<String, Tensor> secrets = new LinkedHashMap<>();
    for (String name : coded.inputs().keySet()) {
      Supplier<PlainTensor> values =
          () -> Objects.requireNonNull(Objects.requireNonNull(own.get()).get(name));
      Shape shape = shapes.get(name);
      try {
        secrets.put(
            name,
            shape == null
                ? Tensor.of(UntrustedInputs.inRange(Value.of(Tensor.secret(client, values))))
                : inRange(
                    Tensor.secret(client, shape, DType.INT, values),
                    Objects.requireNonNull(coded.inputs().get(name)),
                    client));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("'" + name + "': " + e.getMessage(), e);
      }
    }
    Map<String, PlainTensor> outputs = new LinkedHashMap<>();
    Tensor.noGrad(() -> coded.run(secrets))
        .forEach(
            (name, output) ->
                Purpose.of("an output of the model", () -> output.revealTo(client))
                    .ifPresent(values -> outputs.put(name, values)));
    if (!client.isSelf()) {
      return Optional.empty();
    }
    coded
        .outputs()
        .forEach(
            (name, coding) -> {
              if (coding == OutputCoding.REJECTIONS) {
                OutputCoding.requireNoneRejected(Objects.requireNonNull(outputs.remove(name)));
              }
            });
    return Optional.of(outputs);
  }

  /** Checks a client's inputs, and gives what it shares of each. */
  private static Map<String, PlainTensor> encoded(
      OnnxModel model, Map<String, PlainTensor> inputs) {
    Map<String, Tensor> checked = model.check(inputs);
    Map<String, PlainTensor> encoded = new LinkedHashMap<>();
    model
        .coded()
        .inputs()
        .forEach(
            (name, coding) -> {
              try {
                encoded.put(name, coding.encode(Objects.requireNonNull(checked.get(name)).plain()));
              } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("'" + name + "': " + e.getMessage(), e);
              }
            });
    return encoded;
  }

  private static Map<String, Shape> shapes(byte[] announced, List<String> names, Party client) {
    try {
      InputShapes message = InputShapes.parseFrom(announced);
      Map<String, Shape> shapes = new LinkedHashMap<>();
      for (String name : names) {
        List<Integer> sizes = message.getShapes(shapes.size()).getSizesList();
        shapes.put(name, Shape.of(sizes.stream().mapToInt(Integer::intValue).toArray()));
      }
      return shapes;
    } catch (InvalidProtocolBufferException
        | IllegalArgumentException
        | IndexOutOfBoundsException e) {
      throw new PeerException(
          client.name(), client.name() + " sent malformed shapes of its inputs");
    }
  }

  /**
   * Under a protocol that catches cheaters, holds words to what an honest client could have given.
   */
  private static Tensor inRange(Tensor words, InputCoding coding, Party client) {
    return client.session().settings().protocol().catchesCheaters()
        ? coding.clamp(words, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY)
        : words;
  }
}
