package io.crypten4j.data;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.InMemoryNetwork;
import io.crypten4j.comm.Link;
import io.crypten4j.core.Dealer;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counts the bytes on every link of an overlap, and so of the hidden join in it. */
@Timeout(300)
class OverlapTrafficTest {
  private static final int ROWS = 40;
  private static final String DEALER = "dealer";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"DEALER, a b dealer", "THREE_PARTY, a b c"})
  void showsNeitherMatchesNorGroupsNorRepeatsNorScales(Protocol protocol, String members) {
    Map<String, Long> allMatch =
        traffic(protocol, members, row -> row + ",g" + row % 4, row -> row + ",1");
    Map<String, Long> noneMatches =
        traffic(
            protocol,
            members,
            row -> row + ",a longer name",
            row -> "x" + row / 2 + ",1234567.891");
    assertThat(allMatch).containsKeys("a to b", "b to a").isEqualTo(noneMatches);
  }

  private Map<String, Long> traffic(
      Protocol protocol, String members, IntFunction<String> groups, IntFunction<String> amounts) {
    List<Table> tables =
        List.of(table("id,g", groups), table("id,x", amounts), table("id,z", groups));
    OverlapOptions options = OverlapOptions.of("id").withGroupBy("g").withColumn("x");
    Map<String, Long> sent = new ConcurrentSkipListMap<>();
    List<CompletableFuture<Void>> running = new ArrayList<>();
    for (Communicator member : InMemoryNetwork.connect(List.of(members.split(" ")))) {
      Runnable part =
          () -> {
            if (member.name().equals(DEALER)) {
              Dealer.serve(counted(member, sent));
              return;
            }
            try (Session mpc =
                Session.over(counted(member, sent), Settings.defaults().withProtocol(protocol))) {
              JointOverlap.revealTo(mpc, "a", me -> tables.get(me.rank()), options);
            }
          };
      running.add(CompletableFuture.runAsync(part, work -> new Thread(work).start()));
    }
    running.forEach(CompletableFuture::join);
    return sent;
  }

  private Table table(String header, IntFunction<String> line) {
    return Tables.parse(
        folder,
        IntStream.range(0, ROWS)
            .mapToObj(line)
            .collect(Collectors.joining("\n", header + "\n", "\n")));
  }

  private static Communicator counted(Communicator member, Map<String, Long> sent) {
    return proxy(
        Communicator.class,
        (proxy, method, arguments) -> {
          Object result = method.invoke(member, arguments);
          return result instanceof Link link
              ? counted(link, member.name() + " to " + link.peer(), sent)
              : result;
        });
  }

  private static Link counted(Link link, String name, Map<String, Long> sent) {
    return proxy(
        Link.class,
        (proxy, method, arguments) -> {
          if (method.getName().equals("send")) {
            long bytes =
                arguments[0] instanceof byte[] message
                    ? message.length
                    : (long) Long.BYTES * (int) arguments[2];
            sent.merge(name, bytes, Long::sum);
          }
          return method.invoke(link, arguments);
        });
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
