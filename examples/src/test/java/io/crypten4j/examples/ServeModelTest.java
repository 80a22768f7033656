package io.crypten4j.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.io.Npy;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.serving.AskAgainException;
import io.crypten4j.federated.serving.ClientOptions;
import io.crypten4j.federated.serving.InferenceClient;
import io.crypten4j.federated.serving.InputRange;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.onnx.OnnxExport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
@Timeout(value = 1200, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServeModelTest {
  private static final Path LENET = Path.of("../../shared/models/lenet");

  @TempDir Path folder;

  @Test
  void sixteenClientsGetTheirOwnAnswersToAThousandLenetQueries() throws IOException {
    assumeTrue(Files.isDirectory(LENET), "the LeNet model is absent");
    ServeModel.Report report =
        ServeModel.run(
            LENET.resolve("model.onnx"),
            Npy.read(LENET.resolve("inputs/x.npy")),
            folder,
            16,
            1000,
            0);
    assertThat(report.answers()).isEqualTo(1000);
    assertThat(report.worstError()).isLessThan(0.01);
  }

  @Test
  void aServersDeathFailsAClientThatWouldWaitForAnHour() throws IOException {
    Path model =
        Files.write(
            folder.resolve("model.onnx"),
            OnnxExport.toBytes(new Linear(2, 3, new Random(1)), Shape.of(1, 2)));
    LoopbackRoster local =
        LoopbackRoster.create(ServiceProcesses.SERVERS, ServiceProcesses.DEALER, List.of("ann"));
    ClientOptions patient =
        ClientOptions.forJob(ServiceProcesses.JOB).withTimeout(Duration.ofHours(1));
    try (ServiceProcesses service =
            new ServiceProcesses(local.writeTo(folder), model, new InputRange(0, 1));
        InferenceClient ann = InferenceClient.connect(local.roster(), local.key("ann"), patient)) {
      Map<String, PlainTensor> query =
          Map.of(ann.ranges().keySet().iterator().next(), PlainTensor.of(new double[1][2]));
      assertThat(ann.query(query)).hasSize(1);
      service.kill("helper");
      assertThatThrownBy(
              () -> {
                while (true) {
                  ann.query(query);
                }
              })
          .isInstanceOf(AskAgainException.class);
    }
  }
}
