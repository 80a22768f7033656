package io.crypten4j.test.failures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.crypten4j.comm.Cluster;
import io.crypten4j.comm.PeerException;
import io.crypten4j.core.Shape;
import io.crypten4j.federated.LoopbackRoster;
import io.crypten4j.federated.Roster;
import io.crypten4j.federated.serving.ClientOptions;
import io.crypten4j.federated.serving.InferenceClient;
import io.crypten4j.nn.Linear;
import io.crypten4j.nn.onnx.OnnxExport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** A service whose roster has names and ports that only a proxy knows. */
class ServiceBehindProxyTest extends Processes {
  @Test
  void membersListenElsewhereAndAllCallThroughTheProxy() throws Exception {
    try (Proxy proxy = new Proxy()) {
      LoopbackRoster local = LoopbackRoster.create(PARTIES, "dealer", List.of("ward"));
      Roster real = local.roster();
      Path file = local.writeTo(folder.resolve("keys"));
      Map<String, Integer> ports = new LinkedHashMap<>();
      PARTIES.forEach(name -> ports.put(name, proxy.to(real.server(name), 443).port()));
      Cluster published = Cluster.of(real.cluster().members().stream().map(proxy::to).toList());
      Roster roster = Roster.of(published, ports, List.of(real.client("ward")));
      roster.write(file);
      Files.write(
          folder.resolve("model.onnx"),
          OnnxExport.toBytes(new Linear(2, 3, new Random(1)), Shape.of(1, 2)));

      String variable = "CRYPTEN_PROXY=" + proxy.url("http", Proxy.LOGIN);
      Function<String, String> serve =
          name ->
              "serve --roster keys/roster.conf --as %s --listen %s --listen-members %s"
                  .formatted(
                      name, real.server(name).address(), real.cluster().member(name).address());
      List<Child> members =
          List.of(
              crypten(serve.apply("clinic") + " --model model.onnx --range 0:1", "env", variable),
              crypten(serve.apply("lab") + " --proxy " + proxy.url("socks4", "ann")),
              crypten(
                  "serve --roster keys/roster.conf --as dealer --listen "
                      + real.cluster().member("dealer").address()));
      members.get(0).awaitLine("serving the terms");
      members.get(1).awaitLine("serving the terms");

      assertThat(
              crypten("query --roster keys/roster.conf --as ward --show-quota", "env", variable)
                  .exits(0))
          .contains("10000");
      Function<String, InferenceClient> client =
          url ->
              InferenceClient.connect(
                  roster.withProxy(url), local.key("ward"), ClientOptions.forJob("job"));
      for (String scheme : List.of("http", "socks5")) {
        try (InferenceClient ward = client.apply(proxy.url(scheme, Proxy.LOGIN))) {
          assertThat(ward.quota().used()).isZero();
        }
        assertThatThrownBy(() -> client.apply(proxy.url(scheme, "ann:shut-sesame")))
            .isInstanceOf(PeerException.class)
            .hasMessageContainingAll("through the proxy " + scheme, "another user or password")
            .hasMessageNotContaining("sesame");
      }

      members.get(0).process().destroy();
      members.get(1).exits(0);
      members.get(2).exits(0);
    }
  }
}
