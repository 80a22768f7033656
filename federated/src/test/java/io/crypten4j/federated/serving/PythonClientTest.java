package io.crypten4j.federated.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.MemberKey;
import io.crypten4j.comm.spi.Certificates;
import io.crypten4j.comm.spi.FreePorts;
import io.crypten4j.comm.spi.Validity;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.Npy;
import io.crypten4j.federated.Attestation;
import io.crypten4j.federated.ClientCard;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.Roster;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.spi.InputCoding;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs {@code examples/python/client.py}. It fails without protoc or the client's libraries, which
 * {@code .ci/run} installs. {@code -Dpython=FILE} chooses another interpreter than Debian's.
 */
@Tag("long")
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PythonClientTest {
  private static final String PYTHON = System.getProperty("python", "/usr/bin/python3");
  private static final Path EXAMPLE = Path.of("../examples/python").toAbsolutePath();
  private static final Path FIRST_RELEASE =
      Path.of("../src-test/src/test/resources/formats/0.1.0").toAbsolutePath();
  private static final Path CLIENT_KEY = FIRST_RELEASE.resolve("ward-test-only.key");
  private static final String CODE = "--code=" + Attestation.codeHash();

  private record Outcome(int status, String text) {}

  @TempDir static Path folder;
  private static Roster roster;
  private static List<InferenceServer> servers;

  /** The owner's key and the client's are those that release 0.1.0 made. */
  @BeforeAll
  static void serve() throws Exception {
    Outcome generated =
        run(
            List.of(
                "protoc",
                "-I" + Path.of("src/main/protobuf").toAbsolutePath(),
                "--python_out=.",
                "crypten4j/federated/attestation.proto",
                "crypten4j/federated/serving.proto"));
    assertThat(generated.status()).as(generated.text()).isZero();
    List<MemberKey> keys =
        List.of(
            MemberKey.generate("Helper_1"),
            MemberKey.read(FIRST_RELEASE.resolve("clinic-test-only.key")),
            MemberKey.generate("zürich"));
    roster =
        Roster.of(
            Cluster.of(
                keys.stream()
                    .map(
                        key ->
                            Member.of(
                                key.name(),
                                FreePorts.HOST,
                                FreePorts.next(),
                                false,
                                key.certificate()))
                    .toList()),
            keys.stream().collect(Collectors.toMap(MemberKey::name, key -> FreePorts.next())),
            List.of(ClientCard.of(MemberKey.read(CLIENT_KEY))));
    roster.write(folder.resolve("roster.conf"));
    ServedModel model =
        ServedModel.of(Models.everyKindOfOutput(folder))
            .withRange(new InputRange(-1e6, 1e6))
            .withQuota(5)
            .withQuotaFile(folder.resolve("quota"));
    ServerOptions options =
        ServerOptions.forJob("job")
            .withSettings(Settings.defaults().withProtocol(Protocol.THREE_PARTY));
    servers =
        keys.stream()
            .map(
                key ->
                    CompletableFuture.supplyAsync(
                        () ->
                            key.name().equals("clinic")
                                ? InferenceServer.start(roster, key, model, options)
                                : InferenceServer.start(roster, key, options),
                        task -> new Thread(task).start()))
            .toList()
            .stream()
            .map(CompletableFuture::join)
            .toList();
    Npy.write(PlainTensor.of(new long[] {-7}, Shape.of()), folder.resolve("n.npy"));
    Npy.write(
        PlainTensor.of(new boolean[] {true, false, true, true}, Shape.of(2, 2)),
        folder.resolve("b.npy"));
  }

  @AfterAll
  static void stop() {
    servers.forEach(InferenceServer::close);
  }

  @Test
  void decodesEveryKindOfOutputAndIsRefusedWhatHasNoAnswer() throws Exception {
    Outcome answered = ask("roster.conf", -2.5, CODE, "--terms=" + servers.get(0).fingerprint());
    assertThat(answered.status()).as(answered.text()).isZero();
    assertThat(answered.text()).contains("3 rows are left");
    // The first square is below a hundredth of the high limb's last place.
    assertThat(output("squares").toDoubles())
        .containsExactly(new double[] {9e-8, 1, 6.25, 0}, within(1e-9));
    assertThat(output("masked").shape()).isEqualTo(Shape.of(2, 2));
    double[] masked = output("masked").toDoubles();
    assertThat(masked[1]).isEqualTo(Double.NEGATIVE_INFINITY);
    assertThat(new double[] {masked[0], masked[2]})
        .containsExactly(new double[] {3e-4, -2.5}, within(2e-5));
    assertThat(output("negated")).isEqualTo(PlainTensor.of(new long[] {7}, Shape.of()));
    assertThat(output("flipped"))
        .isEqualTo(PlainTensor.of(new boolean[] {false, true, false, false}, Shape.of(2, 2)));
    assertFails(ask("roster.conf", Double.NaN, CODE), 2, "has a value outside");
    assertFails(ask("roster.conf", 9e5, CODE), 2, "overflowed");
    assertFails(ask("roster.conf", 1, CODE), 2, "1 of 5 rows are left");
  }

  @Test
  void refusesOtherCodeTermsMembersAndCertificates() throws Exception {
    assertFails(ask("roster.conf", 1, "--code=" + "0".repeat(64)), 3, "another code_hash");
    assertFails(ask("roster.conf", 1, CODE, "--terms=" + "0".repeat(64)), 3, "other terms");
    String text = Files.readString(folder.resolve("roster.conf"));
    String stranger = Certificates.encode(MemberKey.generate("Helper_1").certificate());
    Files.writeString(
        folder.resolve("more.conf"), text + "[notary]\nrole = dealer\ncertificate = " + stranger);
    assertFails(ask("more.conf", 1, CODE), 3, "another members_hash");
    Files.writeString(
        folder.resolve("pinned.conf"),
        text.replace(Certificates.encode(roster.server("Helper_1").certificate()), stranger));
    assertFails(ask("pinned.conf", 1, CODE), 3, "not trusted: it has another certificate");
  }

  @Test
  void refusesAnExpiredCertificateOfAServerOrItsOwn() throws Exception {
    MemberKey expired = ExpiryTest.expired("Helper_1");
    Files.writeString(
        folder.resolve("expired.conf"),
        Files.readString(folder.resolve("roster.conf"))
            .replace(
                Certificates.encode(roster.server("Helper_1").certificate()),
                Certificates.encode(expired.certificate())));
    expired.write(folder.resolve("expired.key"));
    String reason = "Helper_1 " + Validity.describe(expired.certificate());

    assertFails(ask("expired.conf", 1, CODE), 3, reason);
    assertFails(ask("roster.conf", 1, CODE, "--key=expired.key"), 2, reason);
  }

  @ParameterizedTest
  @ValueSource(strings = {"columns-logistic", "lightgbm"})
  @SuppressWarnings("try")
  void asksAClassicalModel(String name) throws Exception {
    LoopbackRoster local = ClassicalServingTest.roster();
    Path keys = Files.createDirectory(folder.resolve(name));
    List<String> command =
        new ArrayList<>(
            List.of(
                PYTHON,
                EXAMPLE.resolve("client.py").toString(),
                "--roster=" + local.writeTo(keys),
                "--key=" + keys.resolve("client.key"),
                CODE,
                "--out=" + keys));
    OnnxModel model = OnnxModel.read(ClassicalServingTest.MODELS.resolve(name + "/model.onnx"));
    model
        .inputs()
        .forEach(
            in ->
                command.add(
                    "--input=%2$s=%1$s/inputs/%2$s.npy"
                        .formatted(ClassicalServingTest.MODELS.resolve(name), in.name())));
    try (LocalService service = ClassicalServingTest.serve(local, name)) {
      Outcome answered = run(command);
      assertThat(answered.status()).as(answered.text()).isZero();
    }
    model
        .outputs()
        .forEach(
            output ->
                ClassicalServingTest.assertExpected(name, output, keys.resolve(output + ".npy")));
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = ".*ORDER.*")
  void codesRealsAsTheLibraryDoes(InputCoding coding) throws Exception {
    PlainTensor reals = PlainTensor.of(0, -0.0, Double.NaN, 0.1, -1e-300, 1e-40, -123_456.789, 9e8);
    Npy.write(reals, folder.resolve("reals.npy"));
    String script =
        """
        import client, numpy
        declared = client.serving.ServingInput(type="SERVING_TYPE_REAL", coding="SERVING_CODING_%s", range_low=-1e9, range_high=1e9)
        print(client.encode(declared, numpy.load("reals.npy")).tolist())
        """
            .formatted(coding);
    assertThat(run(List.of(PYTHON, "-c", script)).text().strip())
        .isEqualTo(Arrays.toString(coding.encode(reals).toLongs()));
  }

  @Test
  void refusesForgedReports() throws Exception {
    String script = Path.of("src/test/resources/forged_reports.py").toAbsolutePath().toString();
    assertThat(
            run(List.of(
                    PYTHON, script, "roster.conf", CLIENT_KEY.toString(), Attestation.codeHash()))
                .text()
                .lines())
        .contains(
            "genuine is accepted",
            "replayed: Helper_1 is not trusted: its report has another nonce",
            "altered: Helper_1 is not trusted: its report is not signed by it",
            "borrowed: Helper_1 is not trusted: its report is not signed by it");
  }

  private static PlainTensor output(String name) {
    return Npy.read(folder.resolve("out/" + name + ".npy"));
  }

  private static void assertFails(Outcome outcome, int status, String reason) {
    assertThat(outcome.text()).contains(reason).doesNotContain("Traceback", "wrote");
    assertThat(outcome.status()).isEqualTo(status);
  }

  private static Outcome ask(String rosterFile, double third, String... flags) throws Exception {
    Npy.write(PlainTensor.of(new double[][] {{3e-4, 1}, {third, 0}}), folder.resolve("x.npy"));
    List<String> command =
        new ArrayList<>(
            List.of(
                PYTHON,
                EXAMPLE.resolve("client.py").toString(),
                "--roster=" + rosterFile,
                "--key=" + CLIENT_KEY,
                "--out=out",
                "--input",
                "x=x.npy",
                "n=n.npy",
                "b=b.npy"));
    command.addAll(List.of(flags));
    return run(command);
  }

  private static Outcome run(List<String> command) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().put("PYTHONPATH", folder + File.pathSeparator + EXAMPLE);
    builder.environment().put("PYTHONDONTWRITEBYTECODE", "1");
    builder.environment().put("no_grpc_proxy", FreePorts.HOST);
    Process process = builder.start();
    String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    return new Outcome(process.waitFor(), text);
  }
}
