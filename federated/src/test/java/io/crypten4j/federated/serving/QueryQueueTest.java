package io.crypten4j.federated.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.crypten4j.federated.internal.wire.ServingAnswer;
import io.crypten4j.federated.internal.wire.ServingHeader;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class QueryQueueTest {
  private static final ServerOptions OPTIONS =
      ServerOptions.forJob("test").withQueueLength(2).withQueriesPerClient(1);

  private final Query ann = query("ann");
  private final Query bob = query("bob");

  @Test
  void aFullQueueSaysSoUntilAQueryIsAnswered() throws InterruptedException {
    QueryQueue queue = new QueryQueue(OPTIONS, true);
    queue.add(ann);
    queue.add(bob);
    assertThat(queue.takeArrivals(Duration.ZERO)).containsExactly(ann, bob);
    Query late = query("eve");
    assertThatThrownBy(() -> queue.add(late))
        .hasMessageContainingAll("RESOURCE_EXHAUSTED", "full with 2 queries");
    queue.answer(ann, ServingAnswer.getDefaultInstance());
    queue.add(late);
    assertThat(queue.takeArrivals(Duration.ZERO)).containsExactly(late);
  }

  @Test
  void aQueryThatTheServersTookKeepsItsSharesAndItsPlaceThoughItsClientLeaves() {
    QueryQueue queue = new QueryQueue(OPTIONS.withExpiry(Duration.ofNanos(1)), false);
    queue.add(ann);
    assertThat(queue.take(ann.header)).contains(ann);
    queue.withdraw("ann", ann.header.getId());
    queue.expire();
    assertThat(ann.shares).hasSize(1);
    assertThatThrownBy(() -> queue.add(query("ann"))).hasMessageContaining("ALREADY_EXISTS");
    queue.answer(ann, ServingAnswer.getDefaultInstance());
    queue.add(query("ann"));
  }

  @Test
  void theEndIsToldToThoseWhoWaitAndThoseWhoComeLater() {
    QueryQueue queue = new QueryQueue(OPTIONS, true);
    queue.add(ann);
    queue.end("helper");
    queue.add(bob);
    assertThat(List.of(ann, bob))
        .allMatch(query -> query.answer.join().getEndedBy().equals("helper"));
  }

  private static Query query(String client) {
    return new Query(
        ServingHeader.newBuilder().setClient(client).setId(ByteString.copyFromUtf8("id")).build(),
        List.of(new long[1]));
  }

  @Test
  void aMembersAbsenceDropsEveryShareAndKeepsTheAnswers() throws InterruptedException {
    QueryQueue queue = new QueryQueue(OPTIONS, true);
    queue.add(ann);
    queue.add(bob);
    queue.takeArrivals(Duration.ZERO);
    queue.answer(ann, ServingAnswer.getDefaultInstance());
    queue.suspend("dealer");
    assertThat(ann.answer).isCompleted();
    assertThat(bob.shares).isEmpty();
    assertThatThrownBy(bob.answer::join).hasMessageContainingAll("dealer", "ask again");
    assertThatThrownBy(() -> queue.add(query("eve"))).hasMessageContaining("ask again");
    queue.resume();
    Query late = query("eve");
    queue.add(late);
    assertThat(queue.takeArrivals(Duration.ZERO)).containsExactly(late);
  }

  @Test
  void aRunningQueryThatIsWithdrawnOrDismissedIsNeitherChargedNorAnswered()
      throws InterruptedException {
    QueryQueue queue = new QueryQueue(OPTIONS.withQueueLength(3), true);
    Query eve = query("eve");
    List.of(ann, bob, eve).forEach(queue::add);
    List<Query> batch = queue.takeArrivals(Duration.ZERO);
    queue.withdraw("ann", ann.header.getId());
    queue.dismiss(header -> header.getClient().equals("bob"));
    assertThatThrownBy(bob.answer::join).hasMessageContaining("removed from the roster");
    assertThat(bob.shares).hasSize(1);
    assertThat(queue.stillWanted(batch)).containsExactly(eve);
    assertThatThrownBy(ann.answer::join).hasMessageContaining("withdrawn");
  }
}
