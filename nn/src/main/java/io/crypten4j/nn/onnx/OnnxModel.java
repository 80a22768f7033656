package io.crypten4j.nn.onnx;

import com.google.protobuf.InvalidProtocolBufferException;
import io.crypten4j.autograd.Parameter;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.tensor.Probe;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.onnx.internal.graph.Signatures;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.ml.ops.MlOperators;
import io.crypten4j.nn.onnx.internal.model.Broadcasts;
import io.crypten4j.nn.onnx.internal.model.ModelFile;
import io.crypten4j.nn.onnx.internal.model.Outline;
import io.crypten4j.nn.onnx.internal.model.SecretConstants;
import io.crypten4j.nn.onnx.internal.run.Program;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import io.crypten4j.nn.spi.CodedModel;
import io.crypten4j.nn.spi.InputCoding;
import io.crypten4j.nn.spi.OnnxAccess;
import io.crypten4j.nn.spi.OutputCoding;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * An ONNX model of opset 9 to 27, as a layer. Its weights are parameters, so it can be fine-tuned;
 * for inference, run it under {@link Tensor#noGrad}. Shape arithmetic is done in the clear.
 */
public final class OnnxModel implements Layer {
  /** One of the graph's inputs. */
  public static final class Input {
    private final String name;
    private final DType dtype;
    private final List<Integer> sizes;
    private final boolean setting;
    private final boolean text;

    private Input(String name, DType dtype, List<Integer> sizes, boolean setting, boolean text) {
      this.name = name;
      this.dtype = dtype;
      this.sizes = List.copyOf(sizes);
      this.setting = setting;
      this.text = text;
    }

    /** The name that {@link OnnxModel#run} knows it by. */
    public String name() {
      return name;
    }

    /** The type of its elements. */
    public DType dtype() {
      return dtype;
    }

    /** Each dimension's size, or -1 where any will do; empty for a scalar or an unknown rank. */
    public List<Integer> sizes() {
      return sizes;
    }

    /** Whether an operator needs it in the clear, as a shape or a bound of a range. */
    public boolean isSetting() {
      return setting;
    }

    /** Whether it takes texts, as the integers that {@link OnnxTexts#input} makes of them. */
    public boolean isText() {
      return text;
    }

    @Override
    public String toString() {
      return name + ": " + dtype + " " + sizes;
    }
  }

  static {
    OnnxAccess.install(model -> ((OnnxModel) model).coded());
  }

  private final ModelFile file;
  private final Codings codings;
  private final Map<String, Parameter> parameters = new LinkedHashMap<>();
  private final Map<String, Parameter> buffers = new LinkedHashMap<>();
  private final Map<String, Tensor> constants = new LinkedHashMap<>();

  private OnnxModel(ModelFile file, Function<TensorProto, Tensor> weights) {
    this.file = file;
    for (TensorProto tensor : file.architecture().getGraph().getInitializerList()) {
      Tensor value =
          Tensors.hasData(tensor) ? Tensor.of(Tensors.decode(tensor)) : weights.apply(tensor);
      if (tensor.getParameter() && value.dtype() == DType.REAL) {
        parameters.put(tensor.getName(), new Parameter(value));
      } else if (tensor.getBuffer() && value.dtype() == DType.REAL) {
        Parameter buffer = new Parameter(value);
        buffer.setFrozen(true);
        buffers.put(tensor.getName(), buffer);
      } else {
        constants.put(tensor.getName(), value);
      }
    }
    Program program = Program.of(file.architecture());
    this.codings =
        new Codings(
            file,
            this::values,
            inputs -> {
              Map<String, Tensor> values = values();
              values.putAll(inputs);
              return program.run(values);
            });
  }

  /**
   * Reads a model, with any external data from the same folder, as plain tensors.
   *
   * @throws IllegalArgumentException if it is malformed or too large, or has unsupported operators,
   *     all of which the message lists
   */
  public static OnnxModel read(Path path) {
    ModelFile file = ModelFile.read(path);
    return new OnnxModel(file.withoutWeights(), tensor -> Tensor.of(file.weight(tensor.getName())));
  }

  /**
   * Makes one party's model secret. The supplier runs at the owner only. The others learn the
   * graph, the constants' shapes, the parameters' names, and what {@link #disclosures} lists.
   *
   * @throws IllegalArgumentException at the owner, before any of the model is sent, if an
   *     operator's setting depends on a weight or on an input's values
   */
  public static OnnxModel secretFrom(Party owner, Supplier<OnnxModel> model) {
    return from(
        owner,
        () -> model.get().outlined(owner),
        (tensor, values) -> SecretConstants.share(owner, tensor, values));
  }

  /** Discloses one party's whole model to all, weights included. It is then far cheaper to run. */
  public static OnnxModel revealFrom(Party owner, Supplier<OnnxModel> model) {
    return from(
        owner,
        () -> {
          OnnxModel own = model.get();
          return new Offer(own.file.architecture(), name -> own.value(name).plain());
        },
        (tensor, values) ->
            Tensor.of(
                Broadcasts.reveal(owner, Tensors.shape(tensor), Tensors.dtype(tensor), values)));
  }

  /** What an owner announces, and the values of the constants that it leaves out. */
  private record Offer(ModelProto announced, Function<String, PlainTensor> values) {}

  private Offer outlined(Party owner) {
    Outline outline = new Outline(file);
    ModelProto.Builder announced = outline.model().toBuilder();
    GraphProto.Builder graph = announced.getGraphBuilder();
    for (int i = 0; i < graph.getInitializerCount(); i++) {
      TensorProto tensor = graph.getInitializer(i);
      if (!Tensors.hasData(tensor)) {
        graph.setInitializer(i, fitted(tensor, outline.original(tensor.getName()), owner));
      }
    }
    return new Offer(announced.build(), name -> value(outline.original(name)).plain());
  }

  private static OnnxModel from(
      Party owner,
      Supplier<Offer> supplier,
      BiFunction<TensorProto, Supplier<PlainTensor>, Tensor> transfer) {
    AtomicReference<Offer> own = new AtomicReference<>();
    byte[] architecture =
        Purpose.of(
            "the model's graph and public constants",
            () ->
                owner
                    .session()
                    .revealFrom(
                        owner,
                        () -> {
                          Offer offer = supplier.get();
                          own.set(offer);
                          Probe.model(
                              owner.session(), () -> Program.namesOfSecretSteps(offer.announced()));
                          return offer.announced().toByteArray();
                        }));
    ModelFile received;
    try {
      received = ModelFile.received(architecture);
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      throw new PeerException(
          owner.name(), owner.name() + " sent a model that cannot be used: " + e.getMessage());
    }
    return new OnnxModel(
        received,
        tensor ->
            transfer.apply(
                tensor, () -> Objects.requireNonNull(own.get()).values().apply(tensor.getName())));
  }

  /** The files of external data from which {@link #read} took weights. */
  public List<Path> externalFiles() {
    return file.externalFiles();
  }

  /** The inputs that {@link #run} needs, in order. */
  public List<Input> inputs() {
    Set<String> settings = file.settingInputs();
    return file.inputs().stream()
        .map(
            info ->
                new Input(
                    info.getName(),
                    Signatures.dtype(info),
                    Signatures.sizes(info),
                    settings.contains(info.getName()),
                    codings.of(info.getName()) == InputCoding.TEXTS))
        .toList();
  }

  /** The names of the outputs, in order. */
  public List<String> outputs() {
    return codings.outputs(OutputCoding.NUMBERS, OutputCoding.TEXTS);
  }

  /** The names of those that are texts, which {@link OnnxTexts#output} reads. */
  public List<String> textOutputs() {
    return codings.outputs(OutputCoding.TEXTS);
  }

  CodedModel coded() {
    return codings;
  }

  /**
   * The numbers that {@link #secretFrom} discloses beside the graph: by name, the constants whose
   * role needs them in the clear, and as {@code node.attribute}, the attributes that are reals.
   *
   * @throws IllegalArgumentException if the model cannot be made secret
   */
  public Map<String, PlainTensor> disclosures() {
    return Collections.unmodifiableMap(new Outline(file).numbers());
  }

  /** Runs the graph on inputs by name, plain or secret, and gives its outputs by name, in order. */
  public Map<String, Tensor> run(Map<String, Tensor> inputs) {
    return codings.runUncoded(inputs);
  }

  /** The first output of a graph with one input. */
  @Override
  public Tensor forward(Tensor input) {
    List<String> names = file.inputs().stream().map(ValueInfoProto::getName).toList();
    if (names.size() != 1) {
      throw new IllegalArgumentException(
          "forward: the model's inputs are " + names + "; give them to run() by name");
    }
    return run(Map.of(names.get(0), input)).values().iterator().next();
  }

  @Override
  public Map<String, Parameter> namedParameters() {
    return Collections.unmodifiableMap(parameters);
  }

  /** The tables of positional encodings, and the weights that {@link Lora} has frozen. */
  @Override
  public Map<String, Parameter> namedBuffers() {
    return Collections.unmodifiableMap(buffers);
  }

  /** Also shares the secret constants that are no parameters, such as scalars and integers. */
  @Override
  public OnnxModel secret(Party owner) {
    file.requireCanBeSecret();
    Probe.model(owner.session(), () -> Program.namesOfSecretSteps(file.architecture()));
    Layer.super.secret(owner);
    for (TensorProto tensor : file.architecture().getGraph().getInitializerList()) {
      Tensor value = constants.get(tensor.getName());
      if (value != null && !Tensors.hasData(tensor) && !value.isSecret()) {
        constants.put(
            tensor.getName(),
            SecretConstants.share(owner, fitted(tensor, tensor.getName(), owner), value::plain));
      }
    }
    return this;
  }

  /** Also discloses the secret constants that are no parameters. */
  @Override
  public OnnxModel reveal() {
    Layer.super.reveal();
    constants.replaceAll(
        (name, value) -> Tensor.of(Purpose.of("a model's constants", value::reveal)));
    return this;
  }

  /** The model with its current weights, which must be plain, as the bytes of an ONNX file. */
  byte[] toBytes() {
    if (file.architecture().getGraph().getNodeList().stream()
            .anyMatch(node -> MlOperators.isOwn(node.getOpType()))
        || !textOutputs().isEmpty()
        || codings.inputs().containsValue(InputCoding.TEXTS)) {
      throw new IllegalArgumentException(
          "export: the model's ai.onnx.ml operators were rewritten as it was read, and have no ONNX form any more; use its own file");
    }
    ModelProto.Builder model = file.architecture().toBuilder();
    for (TensorProto.Builder tensor : model.getGraphBuilder().getInitializerBuilderList()) {
      if (!tensor.hasRawData()) {
        if (value(tensor.getName()).isSecret()) {
          throw OnnxExport.stillSecret(tensor.getName());
        }
        tensor
            .clearParameter()
            .clearBuffer()
            .clearPositive()
            .clearWide()
            .setRawData(
                Tensors.encode(
                        tensor.getName(), value(tensor.getName()).plain(), tensor.getDataType())
                    .getRawData());
      }
    }
    return model.build().toByteArray();
  }

  ModelFile file() {
    return file;
  }

  /** A new map of the constants and the parameters' current values. */
  Map<String, Tensor> values() {
    Map<String, Tensor> values = new HashMap<>(constants);
    parameters.forEach((name, parameter) -> values.put(name, parameter.get()));
    buffers.forEach((name, buffer) -> values.put(name, buffer.get()));
    return values;
  }

  /** Another graph, over these values and some more. Its parameters are its own. */
  OnnxModel rewritten(ModelProto architecture, Map<String, Tensor> added) {
    return new OnnxModel(
        new ModelFile(architecture, Map.of(), file.refusal(), file.externalFiles()),
        tensor ->
            Objects.requireNonNullElseGet(
                added.get(tensor.getName()), () -> value(tensor.getName())));
  }

  void requireInputsCanBeSecret() {
    file.requireInputsCanBeSecret();
  }

  /**
   * Plain inputs in the declared types, after the checks that cannot be made once they are secret.
   */
  Map<String, Tensor> check(Map<String, PlainTensor> inputs) {
    Map<String, Tensor> given = new LinkedHashMap<>();
    inputs.forEach((name, values) -> given.put(name, Tensor.of(values)));
    Map<String, Tensor> typed = Signatures.check(file.inputs(), given);
    Signatures.checkLookups(file.architecture().getGraph(), typed);
    return typed;
  }

  private TensorProto fitted(TensorProto header, String ownName, Party owner) {
    return SecretConstants.fitted(
            header.toBuilder().setName(ownName).build(),
            value(ownName).plain(),
            owner.session().settings().fractionalBits())
        .setName(header.getName())
        .build();
  }

  private Tensor value(String name) {
    Parameter parameter = parameters.getOrDefault(name, buffers.get(name));
    return parameter != null ? parameter.get() : Objects.requireNonNull(constants.get(name));
  }
}
