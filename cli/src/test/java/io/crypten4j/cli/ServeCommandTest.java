package io.crypten4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.Npy;
import io.crypten4j.federated.Attestation;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.onnx.OnnxExport;
import io.crypten4j.nn.onnx.OnnxModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServeCommandTest {
  @TempDir Path folder;
  private final List<Process> children = new ArrayList<>();

  @BeforeEach
  void writeModel() throws IOException {
    Files.write(model(), OnnxExport.toBytes(new Linear(2, 3, new Random(1)), Shape.of(1, 2)));
  }

  @AfterEach
  void endChildren() {
    children.forEach(child -> child.destroyForcibly().onExit().join());
  }

  @Test
  void badFlagsAreRefusedBeforeAnyMemberStarts() {
    String model = "--model=" + model();
    String out = "--out=" + folder.resolve("trial");
    assertRefused(run("serve", model, out), "needs a range");
    assertRefused(run("serve", model, out, "--range=1"), "expected LOW:HIGH");
    assertRefused(run("serve", model, out, "--range", "-1:-2"), "the lower one first");
    assertRefused(run("serve", model, out, "--range=0:1", "--queue=0"), "the queue's length is 0");
    assertRefused(run("serve", model, "--range=0:1"), "give either --roster");
    assertRefused(run("serve", "--range=0:1"), "--range goes with --model");
    assertRefused(run("serve", "--quota=5"), "go with --model");
    assertRefused(run("serve", model, out, "--range=0:1", "--quota=-1"), "expected 0 to 10^15");
    assertRefused(run("query", "--roster=r", "--as=c"), "or --show-quota");
    Path roster = LoopbackRoster.create(List.of("a", "b"), null, List.of("c")).writeTo(folder);
    assertRefused(
        run("query", "--roster=" + roster, "--as=c", "--show-quota", "--proxy=ftp://h:1"),
        "must start with http://");
    assertRefused(run("serve", model, out, "--range=0:1", "--proxy=h:1"), "go with --roster");
  }

  @Test
  @Tag("long")
  void membersServeAQueryAndEndCleanlyWhenOneIsStopped() throws IOException {
    Path roster =
        LoopbackRoster.create(List.of("owner", "helper"), "dealer", List.of("client"))
            .writeTo(folder.resolve("keys"));
    Process owner = serve("--roster=" + roster, "--as=owner", "--model=" + model(), "--range=-1:1");
    Process helper = serve("--roster=" + roster, "--as=helper");
    Process dealer = serve("--roster=" + roster, "--as=dealer");
    assertAnswers(roster);
    owner.destroy();
    assertThat(helper.onExit().join().exitValue()).isZero();
    assertThat(dealer.onExit().join().exitValue()).isZero();
    assertThat(query(roster, new double[1][2], "--timeout=0.5").status()).isEqualTo(3);
  }

  @Test
  @Tag("long")
  void aTrialNeedsNoRoster() throws IOException {
    Path keys = folder.resolve("trial");
    Process all = serve("--model=" + model(), "--range=-1:1", "--out=" + keys);
    assertThat(all.inputReader().lines().takeWhile(line -> !line.startsWith("serving")))
        .contains("running the code " + Attestation.codeHash())
        .noneMatch(line -> line.startsWith("SLF4J"));
    assertAnswers(keys.resolve("roster.conf"));
  }

  private void assertAnswers(Path roster) {
    assertRefused(query(roster, new double[1][5], "--job=job"), "has the shape [1, 5]");
    Output outside = query(roster, new double[][] {{0.5, 7777}}, "--job=job");
    assertRefused(
        outside, "out of range at index [0, 1]; the service takes values from -1.0 to 1.0");
    assertThat(outside.err()).doesNotContain("7777");
    assertThat(query(roster, new double[][] {{0.5, 1}}, "--job=job").status()).isZero();
    OnnxModel plain = OnnxModel.read(model());
    assertThat(Npy.read(folder.resolve("out/" + plain.outputs().get(0) + ".npy")).toDoubles())
        .containsExactly(
            plain.forward(Tensor.of(new double[][] {{0.5, 1}})).plain().toDoubles(), within(1e-3));
  }

  private Output query(Path roster, double[][] rows, String flag) {
    Path file = folder.resolve("x.npy");
    Npy.write(PlainTensor.of(rows), file);
    return run(
        "query",
        "--roster=" + roster,
        "--as=client",
        "--input=" + OnnxModel.read(model()).inputs().get(0).name() + "=" + file,
        "--out=" + folder.resolve("out"),
        flag);
  }

  private Process serve(String... flags) throws IOException {
    Process child = ServeProcess.command(List.of(flags)).start();
    children.add(child);
    return child;
  }

  private Path model() {
    return folder.resolve("model.onnx");
  }

  private static Output run(String... arguments) {
    return Output.of(() -> Crypten.run(arguments));
  }

  private static void assertRefused(Output output, String reason) {
    assertThat(output.err()).contains(reason);
    assertThat(output.status()).isEqualTo(2);
  }
}
