package io.crypten4j.nn.spi;

import io.crypten4j.core.Cost;
import io.crypten4j.core.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * A listener for generation that notes what each token has cost. Unlike any other it is called on
 * the session's own thread, between two steps, which it is too quick to hold up.
 */
public final class TokenCosts implements LongConsumer {
  private final Session session;
  private final List<Cost> costs = new ArrayList<>();
  private Cost before;

  public TokenCosts(Session session) {
    this.session = session;
    this.before = session.cost();
  }

  @Override
  public void accept(long token) {
    Cost now = session.cost();
    costs.add(now.since(before));
    before = now;
  }

  /** The first includes all that the session has done since this was made. */
  public List<Cost> ofEach() {
    return List.copyOf(costs);
  }
}
