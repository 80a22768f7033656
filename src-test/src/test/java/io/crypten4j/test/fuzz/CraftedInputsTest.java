package io.crypten4j.test.fuzz;

import static io.crypten4j.test.fuzz.OnnxSeeds.graph;
import static io.crypten4j.test.fuzz.OnnxSeeds.node;
import static io.crypten4j.test.fuzz.OnnxSeeds.reals;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Session;
import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.wire.ElementType;
import io.crypten4j.core.internal.wire.SavedTensor;
import io.crypten4j.core.internal.wire.SharesHeader;
import io.crypten4j.core.io.Npy;
import io.crypten4j.core.io.Shares;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.TensorProto;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the fuzzer has found, and faults that need larger inputs than it makes. */
class CraftedInputsTest {
  @TempDir Path folder;

  private static void assertNpyRefused(String shape) {
    byte[] header = ("{'descr': '<f8', 'fortran_order': False, " + shape).getBytes(ISO_8859_1);
    ByteBuffer file = ByteBuffer.allocate(20 + header.length).order(ByteOrder.LITTLE_ENDIAN);
    file.put("\223NUMPY\2\0".getBytes(ISO_8859_1)).putInt(header.length).put(header);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Npy.read(new ByteArrayInputStream(file.array())))
        .withMessageContainingAll("damaged", "shape");
  }

  @Test
  void npyShapesThatNeverCloseOrLackSizesAreRefused() {
    assertNpyRefused("'shape':(".repeat(110_000));
    assertNpyRefused("'shape': (,)}");
    assertNpyRefused("'shape': (1,,)}");
  }

  private void assertSharesRefused(byte[] header, int words, String cause) throws IOException {
    ByteBuffer input = ByteBuffer.allocate(1 + header.length + words * Long.BYTES);
    input.put((byte) (1 + words)).put(header);
    while (input.hasRemaining()) {
      input.putLong(2);
    }
    Path file = Files.write(folder.resolve("shares"), SharesTarget.sealed(input.array()));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SharesTarget.simulated(mpc -> Shares.load(mpc, file)))
        .withMessageContainingAll("is damaged", cause);
  }

  @Test
  void aRightChecksumDoesNotExcuseImpossibleShares() throws IOException {
    SharesHeader.Builder header =
        SharesHeader.newBuilder().addAllParties(List.of("a", "b")).setSimulated(true);
    assertSharesRefused(header.setFractionalBits(62).build().toByteArray(), 0, "precision");
    header.addTensors(SavedTensor.newBuilder().setName("t").setType(ElementType.ELEMENT_TYPE_BOOL));
    assertSharesRefused(header.setFractionalBits(16).build().toByteArray(), 1, "'t'");
    assertSharesRefused(emptyFields(6, 4_000_001).toByteArray(), 0, "entries");
  }

  private static ByteString emptyFields(int number, int count) {
    return ByteString.copyFrom(((char) (number << 3 | 2) + "\0").repeat(count), ISO_8859_1);
  }

  private static ByteString field(int number, ByteString content) {
    UnknownFieldSet.Field field =
        UnknownFieldSet.Field.newBuilder().addLengthDelimited(content).build();
    return UnknownFieldSet.newBuilder().addField(number, field).build().toByteString();
  }

  private OnnxModel load(byte[] model) throws IOException {
    return OnnxModel.read(Files.write(folder.resolve("m.onnx"), model));
  }

  private void assertRefused(byte[] model, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> load(model))
        .withMessageContainingAll("m.onnx", cause);
  }

  /** These have no outputs, which is the first thing checked once a model is parsed. */
  @Test
  void aModelOfTooManyPartsIsRefusedBeforeItIsParsed() {
    assertRefused(field(7, emptyFields(1, 1_000_001)).toByteArray(), "1000000 nodes");
    assertRefused(field(7, emptyFields(5, 10_000_001)).toByteArray(), "10000000 parts");
  }

  @Test
  void deepNestingIsRefused() {
    ByteString graph = ByteString.EMPTY;
    for (int depth = 0; depth < 1000; depth++) {
      graph = field(1, field(5, field(6, graph)));
    }
    assertRefused(field(7, graph).toByteArray(), "damaged");
    assertRefused("\33".repeat(100_000).getBytes(ISO_8859_1), "damaged");
  }

  @Test
  void aSmallModelCannotMultiplyItsWeights() throws IOException {
    int size = 1 << 16;
    Files.write(folder.resolve(OnnxSeeds.DATA_FILE), new byte[size * Float.BYTES]);
    GraphProto.Builder reread = graph("y Relu x");
    GraphProto.Builder refolded =
        graph("y Relu x")
            .addInitializer(reals("w", Shape.of(1, 1, size), new double[size]))
            .addInitializer(reals("b", Shape.of(1), 1));
    for (int i = 0; i < 200; i++) {
      reread.addInitializer(OnnxSeeds.external("w" + i, size));
      refolded.addNode(node("c" + i + " Conv x w"));
      refolded.addNode(node("n" + i + " BatchNormalization c" + i + " b b b b"));
    }
    assertRefused(OnnxSeeds.model(reread), "16 times");
    assertRefused(OnnxSeeds.model(refolded), "16 times");
  }

  @Test
  @Tag("long")
  void manyBranchesMayUseOneName() throws IOException {
    GraphProto.Builder branch = graph().clearInput().addInitializer(reals("y", Shape.of(), 1));
    GraphProto.Builder graph = graph("y Sum");
    for (int i = 0; i < 10_000; i++) {
      graph.getNodeBuilder(0).addInput("y" + i);
      var choice = graph.addNodeBuilder().mergeFrom(node("y" + i + " If x"));
      choice.addAttributeBuilder().setName("then_branch").setG(branch);
      choice.addAttributeBuilder().setName("else_branch").setG(branch);
    }
    assertThat(load(OnnxSeeds.model(graph)).forward(Tensor.ones(1)).item()).isEqualTo(10_000);
  }

  @Test
  void aConstantHasOneOutput() {
    GraphProto.Builder graph = graph("k Constant", "y Add x second");
    graph
        .getNodeBuilder(0)
        .addOutput("second")
        .addAttributeBuilder()
        .setName("value_float")
        .setF(1);
    assertRefused(OnnxSeeds.model(graph), "one output");
  }

  @Test
  void anOutputNeedsAName() {
    GraphProto.Builder graph = graph(" Relu x");
    graph.getOutputBuilder(0).setName("");
    assertRefused(OnnxSeeds.model(graph), "no name");
  }

  @Test
  void aPeersMalformedModelIsThatPeersFailure() {
    TensorProto.Builder w = reals("w", Shape.of(2), 1, 2).toBuilder();
    for (GraphProto.Builder graph :
        List.of(
            graph("y Constant"),
            graph("y Add x w").addInitializer(w.clone().addDims(2)),
            graph("y Add x w").addInitializer(w.clone().clearRawData().setDataType(8)))) {
      Session.local(
          List.of("owner", "other"),
          mpc -> {
            if (mpc.party(0).isSelf()) {
              mpc.revealFrom(mpc.party(0), () -> OnnxSeeds.model(graph));
            } else {
              assertThatThrownBy(() -> OnnxModel.secretFrom(mpc.party(0), () -> null))
                  .isInstanceOf(PeerException.class)
                  .hasMessageContaining("owner sent a model that cannot be used");
            }
          });
    }
  }
}
