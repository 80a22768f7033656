package io.crypten4j.federated.serving;

import com.google.protobuf.ByteString;
import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.spi.Sha256;
import io.crypten4j.core.DType;
import io.crypten4j.core.Shape;
import io.crypten4j.core.spi.ClientShares;
import io.crypten4j.federated.internal.wire.ServingCoding;
import io.crypten4j.federated.internal.wire.ServingInput;
import io.crypten4j.federated.internal.wire.ServingReading;
import io.crypten4j.federated.internal.wire.ServingShape;
import io.crypten4j.federated.internal.wire.ServingTerms;
import io.crypten4j.federated.internal.wire.ServingType;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.spi.InputCoding;
import io.crypten4j.nn.spi.OnnxAccess;
import io.crypten4j.nn.spi.OnnxOutline;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** All that is public about a service. Its hash is the job that the servers attest. */
record Terms(ByteString bytes, ServingTerms message) {
  private static final int VERSION = 2;
  private static final int MAX_RANK = 16;
  private static final InputRange ANY = new InputRange(-Double.MAX_VALUE, Double.MAX_VALUE);

  static Terms parse(byte[] bytes, String sender) {
    ServingTerms message = ServingMessages.parse(ServingTerms.parser(), bytes, sender);
    if (message.getVersion() != VERSION) {
      throw new PeerException(
          sender,
          "%s serves version %d; expected %d".formatted(sender, message.getVersion(), VERSION));
    }
    if (!message.getInputsList().stream().allMatch(Terms::isWhole)) {
      throw new PeerException(sender, sender + " sent malformed terms");
    }
    return new Terms(ByteString.copyFrom(bytes), message);
  }

  private static boolean isWhole(ServingInput input) {
    return input.getType() != ServingType.UNRECOGNIZED
        && input.getType() != ServingType.SERVING_TYPE_UNSPECIFIED
        && input.getCoding() != ServingCoding.UNRECOGNIZED
        && Double.isFinite(input.getRangeLow())
        && Double.isFinite(input.getRangeHigh())
        && input.getRangeLow() <= input.getRangeHigh();
  }

  /** The owner's offer. */
  static Terms of(ServedModel served, OnnxModel model, String owner, ServerOptions options) {
    List<String> names = model.inputs().stream().map(OnnxModel.Input::name).toList();
    for (String name : served.ranges().keySet()) {
      if (!names.contains(name)) {
        throw new IllegalArgumentException(
            "a range is given for '" + name + "', but the model's inputs are " + names);
      }
    }
    int bits = options.settings().fractionalBits();
    List<ServingInput> inputs =
        model.inputs().stream()
            .map(
                in ->
                    declare(
                        in,
                        Objects.requireNonNull(OnnxAccess.coded(model).inputs().get(in.name())),
                        served,
                        bits))
            .toList();
    // Only what the servers are sent anyway: a hash of more would let guesses be tested.
    byte[] graph = OnnxOutline.bytesOf(served.file());
    ServingTerms message =
        ServingTerms.newBuilder()
            .setVersion(VERSION)
            .setJob(options.job())
            .setProtocol(options.settings().protocol().toString())
            .setOwner(owner)
            .setArchitecture(ByteString.copyFrom(Sha256.of(graph)))
            .setFractionalBits(bits)
            .addAllInputs(inputs)
            .addAllOutputs(OnnxAccess.coded(model).outputs().keySet())
            .addAllReadings(
                OnnxAccess.coded(model).outputs().values().stream()
                    .map(ServingMessages::reading)
                    .toList())
            .setMaxValues(served.maxValues())
            .setMaxSize(served.maxSize())
            .setQuotaRows(served.quota())
            .build();
    return new Terms(message.toByteString(), message);
  }

  private static ServingInput declare(
      OnnxModel.Input input, InputCoding coding, ServedModel served, int bits) {
    String what = "the input '" + input.name() + "'";
    if (input.isSetting()) {
      throw new IllegalArgumentException(
          what + " is needed in the clear, but a query is all secret; make it a constant");
    }
    InputRange range =
        input.dtype() == DType.BOOL
            ? new InputRange(0, 1)
            : served.ranges().getOrDefault(input.name(), served.range());
    ServingInput.Builder declared =
        ServingInput.newBuilder()
            .setName(input.name())
            .setType(ServingMessages.type(input.dtype()))
            .addAllSizes(input.sizes())
            .setCoding(ServingMessages.coding(coding));
    if (coding != InputCoding.NUMBERS && coding.shape(Shape.of()).numel() == 1) {
      // It is only compared, and so cannot overflow.
      InputRange taken = range == null || coding == InputCoding.TEXTS ? ANY : range;
      return declared.setRangeLow(taken.low()).setRangeHigh(taken.high()).build();
    }
    if (range == null) {
      throw new IllegalArgumentException(what + " needs a range");
    }
    int rangeBits = input.dtype() == DType.REAL ? 62 - 2 * bits : 46;
    if (Math.max(-range.low(), range.high()) >= Math.scalb(1.0, rangeBits)) {
      throw new IllegalArgumentException(
          "the range of " + what + " is " + range + "; expected ends below 2^" + rangeBits);
    }
    int scale =
        input.dtype() == DType.REAL
            ? ClientShares.scaleFor(Math.max(-range.low(), range.high()), bits)
            : 0;
    long low = (long) Math.ceil(Math.scalb(range.low(), scale));
    long high = (long) Math.floor(Math.scalb(range.high(), scale));
    if (low > high) {
      throw new IllegalArgumentException(what + " can have no value in the range " + range);
    }
    return declared
        .setLow(low)
        .setHigh(high)
        .setFractionalBits(scale)
        .setRangeLow(range.low())
        .setRangeHigh(range.high())
        .build();
  }

  static InputRange range(ServingInput input) {
    return new InputRange(input.getRangeLow(), input.getRangeHigh());
  }

  String fingerprint() {
    return HexFormat.of().formatHex(Sha256.of(bytes.toByteArray()));
  }

  String attestedJob() {
    return "serving " + fingerprint();
  }

  List<ServingInput> inputs() {
    return message.getInputsList();
  }

  /** The names of the outputs that are read in one of these ways. */
  List<String> outputs(ServingReading... readings) {
    return IntStream.range(0, Math.min(message.getOutputsCount(), message.getReadingsCount()))
        .filter(i -> List.of(readings).contains(message.getReadings(i)))
        .mapToObj(message::getOutputs)
        .toList();
  }

  /** Refuses shapes that are not on offer. */
  void check(List<ServingShape> shapes) {
    if (shapes.size() != inputs().size()) {
      throw new IllegalArgumentException(
          "the query has " + shapes.size() + " inputs, but the model takes " + inputs().size());
    }
    double values = 0;
    for (int i = 0; i < shapes.size(); i++) {
      List<Integer> sizes = shapes.get(i).getSizesList();
      check(inputs().get(i), sizes);
      values +=
          sizes.stream()
              .mapToDouble(size -> size)
              .reduce(new InputWords(inputs().get(i)).perElement(), (a, b) -> a * b);
    }
    if (values > message.getMaxValues()) {
      throw new IllegalArgumentException(
          "the query has "
              + (long) values
              + " values, but the service takes at most "
              + message.getMaxValues());
    }
  }

  private void check(ServingInput input, List<Integer> sizes) {
    List<Integer> declared = input.getSizesList();
    boolean fits =
        (declared.isEmpty() ? sizes.size() <= MAX_RANK : sizes.size() == declared.size())
            && IntStream.range(0, sizes.size())
                .allMatch(d -> fits(sizes.get(d), declared.isEmpty() ? -1 : declared.get(d)));
    if (!fits) {
      throw new IllegalArgumentException(
          "the input '%s' has the shape %s, but the service takes %s"
              .formatted(
                  input.getName(),
                  sizes.subList(0, Math.min(sizes.size(), MAX_RANK + 1)),
                  declared.toString().replace("-1", "1 to " + message.getMaxSize())));
    }
  }

  private boolean fits(int size, int declared) {
    return declared < 0 ? size >= 1 && size <= message.getMaxSize() : size == declared;
  }
}
