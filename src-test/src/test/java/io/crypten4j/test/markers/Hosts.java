package io.crypten4j.test.markers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.federated.LoopbackRoster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** The members of one cluster, each on its own {@link Host}, and who may know which markers. */
final class Hosts {
  static final String DEALER = "dealer";
  static final String CLIENT = "client";

  private record Secret(Markers markers, List<String> knownTo) {}

  final List<String> parties;
  private final String protocol;
  private final Path folder;
  private final Map<String, Host> hosts = new LinkedHashMap<>();
  private final List<Secret> secrets = new ArrayList<>();

  Hosts(Path folder, String protocol) throws IOException {
    this.folder = folder;
    this.protocol = protocol;
    parties = hasDealer() ? List.of("a", "b") : List.of("a", "b", "c");
    for (String name : List.of("a", "b", hasDealer() ? DEALER : "c")) {
      add(name);
    }
  }

  boolean hasDealer() {
    return protocol.equals("dealer");
  }

  void add(String name) throws IOException {
    hosts.put(name, new Host(folder.resolve(name)));
  }

  Host get(String name) {
    return hosts.get(name);
  }

  /** Empties every host, and gives it the roster and its own key. */
  void reset() throws IOException {
    secrets.clear();
    Path keys = Files.createTempDirectory(folder, "keys");
    LoopbackRoster.create(parties, hasDealer() ? DEALER : null, List.of(CLIENT)).writeTo(keys);
    for (String name : hosts.keySet()) {
      get(name).clear();
      for (String file : List.of("roster.conf", "cluster.conf", name + ".key")) {
        Files.copy(keys.resolve(file), get(name).folder.resolve(file));
      }
    }
  }

  /** New markers, which only these members may know. */
  Markers knownTo(List<String> members) {
    secrets.add(new Secret(new Markers(), members));
    return secrets.get(secrets.size() - 1).markers();
  }

  /** The flags with which a member joins. */
  String as(String name) {
    return " --as %s --protocol %s".formatted(name, protocol);
  }

  void succeed(UnaryOperator<String> command) throws IOException {
    run(command, 0, 0);
    assertRecordsAgree();
  }

  /** Runs each party's command beside the dealer. Party b has one status, and the rest another. */
  void run(UnaryOperator<String> command, int ofB, int ofRest) throws IOException {
    for (String name : hosts.keySet()) {
      String line = name.equals(DEALER) ? "dealer --once" : command.apply(name) + as(name);
      get(name).start(line + " --cluster cluster.conf");
    }
    List<Integer> statuses = hosts.values().stream().map(Host::status).toList();
    assertThat(statuses).as(outputs()).containsExactly(ofRest, ofB, ofRest);
  }

  String outputs() throws IOException {
    StringBuilder all = new StringBuilder();
    for (String name : hosts.keySet()) {
      all.append(name).append(":\n").append(get(name).output());
    }
    return all.toString();
  }

  /** The markers that stand in those of a member's files whose paths start so. */
  Set<String> found(Markers markers, String member, String start) throws IOException {
    Set<String> found = new TreeSet<>();
    get(member)
        .files()
        .forEach(
            (file, bytes) -> {
              if (file.startsWith(start)) {
                found.addAll(markers.foundIn(bytes).keySet());
              }
            });
    return found;
  }

  /** Shows that the search works, where the markers must be. */
  void assertHas(String member, String start, Markers markers) throws IOException {
    assertThat(found(markers, member, start))
        .as("the markers in %s/%s", member, start)
        .isNotEmpty()
        .containsAll(markers.all());
  }

  void assertNoLeak() throws IOException {
    List<String> leaks = new ArrayList<>();
    for (String name : hosts.keySet()) {
      Map<String, byte[]> files = get(name).files();
      assertThat(files.keySet()).anyMatch(file -> file.startsWith(Host.RECEIVED));
      for (Secret secret : secrets) {
        if (!secret.knownTo().contains(name)) {
          files.forEach(
              (file, bytes) ->
                  secret
                      .markers()
                      .foundIn(bytes)
                      .forEach(
                          (marker, form) ->
                              leaks.add(
                                  "%s of %s is in %s/%s as %s"
                                      .formatted(marker, secret.knownTo(), name, file, form))));
        }
      }
    }
    assertThat(leaks).isEmpty();
    for (String name : hosts.keySet()) {
      assertThat(get(name).files().keySet()).anyMatch(file -> file.startsWith(Host.RECORDS));
      for (Secret secret : secrets) {
        assertThat(found(secret.markers(), name, Host.RECORDS))
            .as("in the records of %s", name)
            .isEmpty();
      }
    }
  }

  /**
   * Each party has entered the same disclosures in its records so far, and says what they were for.
   */
  private void assertRecordsAgree() throws IOException {
    List<String> first = disclosures(parties.get(0));
    assertThat(first).anyMatch(line -> line.contains("\"kind\":\"reveal\""));
    assertThat(first)
        .filteredOn(line -> line.matches(".*\"kind\":\"(reveal|message|matches)\".*"))
        .allMatch(line -> line.contains("\"purpose\""));
    for (String party : parties) {
      assertThat(disclosures(party)).as(party).containsExactlyInAnyOrderElementsOf(first);
    }
  }

  private List<String> disclosures(String party) throws IOException {
    return get(party).files().entrySet().stream()
        .filter(file -> file.getKey().startsWith(Host.RECORDS))
        .flatMap(file -> new String(file.getValue(), UTF_8).lines())
        .filter(line -> line.contains("\"event\":\"disclosure\""))
        .map(line -> line.replaceAll("\"(time|last)\":\"[^\"]*\"", ""))
        .toList();
  }

  void kill() {
    hosts.values().forEach(Host::kill);
  }
}
