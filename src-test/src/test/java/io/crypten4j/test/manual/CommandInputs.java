package io.crypten4j.test.manual;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.spi.FreePorts;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.io.Npy;
import io.crypten4j.nn.Layer;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.onnx.OnnxExport;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import io.crypten4j.nn.onnx.internal.graph.Tensors;
import io.crypten4j.nn.onnx.internal.wire.GraphProto;
import io.crypten4j.nn.onnx.internal.wire.ModelProto;
import io.crypten4j.nn.onnx.internal.wire.ValueInfoProto;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;

/** The files that the command lines of a manual name, and the results that are right for them. */
record CommandInputs(Path folder) {
  static final int ROWS = 60;
  static final String PUBLIC_CONSTANT = "sizes";

  private static final PlainTensor INPUT = PlainTensor.of(new double[][] {{0.25, 0.75}});
  private static final Layer MODEL = new Linear(2, 3, new Random(1));

  /** A patient is ill if the lab's marker is high. The new ones are well, ill and ill. */
  void writeTables() throws IOException {
    StringBuilder clinic = new StringBuilder("id,age,site,diagnosis\n");
    StringBuilder lab = new StringBuilder("id,marker\n");
    for (int row = 0; row < ROWS; row++) {
      boolean ill = row % 2 == 1;
      clinic.append(
          "p"
              + row
              + ","
              + (30 + row % 7)
              + (row % 3 == 0 ? ",north" : ",south")
              + (ill ? ",ill\n" : ",well\n"));
      lab.append("p" + row + "," + ((ill ? 20 : 10) + row % 5 / 2.0) + "\n");
    }
    write("clinic.csv", clinic);
    write("lab.csv", lab);
    write("new-clinic.csv", "id,age,site\nq1,31,north\nq2,33,south\nq3,35,north\n");
    write("new-lab.csv", "id,marker\nq1,10.5\nq2,21\nq3,21.5\n");
  }

  /** The amounts 1 to 24, in two files. */
  void writeAmounts() throws IOException {
    for (String owner : List.of("a", "b")) {
      StringBuilder table = new StringBuilder("id,amount\n");
      for (int row = 0; row < 12; row++) {
        table.append(owner + row + "," + (2 * (row * 5 % 12) + (owner.equals("a") ? 1 : 2)) + "\n");
      }
      write(owner + ".csv", table);
    }
  }

  /**
   * Writes {@code model.onnx}, which averages its inputs before a linear layer, and these files for
   * it.
   */
  void writeModel(List<String> inputs, String... files) throws IOException {
    ModelProto.Builder model =
        ModelProto.parseFrom(OnnxExport.toBytes(MODEL, INPUT.shape())).toBuilder();
    GraphProto.Builder graph = model.getGraphBuilder();
    ValueInfoProto sum = graph.getInput(0);
    graph.clearInput().addNodeBuilder(0).setOpType("Mean").addAllInput(inputs).addOutput("mean");
    graph
        .addNodeBuilder(1)
        .setOpType("Reshape")
        .addInput("mean")
        .addInput(PUBLIC_CONSTANT)
        .addOutput(sum.getName());
    graph.addInitializer(
        Tensors.encode(PUBLIC_CONSTANT, PlainTensor.ofLongs(-1, 2), ElementType.INT64.code));
    inputs.forEach(name -> graph.addInput(sum.toBuilder().setName(name)));
    Files.write(folder.resolve("model.onnx"), model.build().toByteArray());
    for (String file : files) {
      Npy.write(INPUT, folder.resolve(file));
    }
  }

  void assertOutputIn(String out) {
    Stage.assertClose(
        Npy.read(folder.resolve(out).resolve("output.npy")), MODEL.forward(Tensor.of(INPUT)));
  }

  /** The fields of {@code summary.json} in a folder of results. */
  Map<String, JsonElement> summaryIn(String out) throws IOException {
    return JsonParser.parseString(Files.readString(folder.resolve(out).resolve("summary.json")))
        .getAsJsonObject()
        .asMap();
  }

  /** Edits a cluster file or a roster, so that its members are at free ports of this machine. */
  void moveHere(String name) throws IOException {
    String text = Files.readString(folder.resolve(name));
    text =
        Pattern.compile("(?m)^address = .*$")
            .matcher(text)
            .replaceAll(line -> "address = " + FreePorts.HOST + ":" + FreePorts.next());
    write(
        name,
        Pattern.compile("(?m)^service-port = .*$")
            .matcher(text)
            .replaceAll(line -> "service-port = " + FreePorts.next()));
  }

  private void write(String name, CharSequence text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }
}
