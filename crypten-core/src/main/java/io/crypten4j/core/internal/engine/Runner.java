package io.crypten4j.core.internal.engine;

import java.util.function.Consumer;

/** Runs the steps that a {@link Schedule} plans. */
public abstract sealed class Runner permits BackgroundRunner, Runner.Immediate {
  /**
   * Runs each step as it is planned, on the caller's thread. A simulation has nobody to wait for.
   */
  public static Runner immediate(Consumer<Request> dealer) {
    return new Immediate(dealer);
  }

  /** Offers a step as it is planned. Returns whether it has run, so that no window need hold it. */
  abstract boolean runNow(Step step);

  abstract void submit(Window window);

  /** The line on which its windows are announced. */
  abstract DealerLine dealer();

  /** Waits until every submitted window has run. */
  abstract void drain();

  /** Throws the failure that ended the session, if one has. */
  public abstract void checkHealthy();

  /** Whether the program has been given that failure. */
  public abstract boolean hasReportedFailure();

  /** Drops the remaining work. */
  public abstract void stop();

  static final class Immediate extends Runner {
    private final Consumer<Request> dealer;
    private boolean stopped;

    Immediate(Consumer<Request> dealer) {
      this.dealer = dealer;
    }

    @Override
    boolean runNow(Step step) {
      Request request = step.request();
      if (request != null) {
        dealer.accept(request);
      }
      step.work().run();
      return true;
    }

    @Override
    void submit(Window window) {}

    @Override
    DealerLine dealer() {
      throw new IllegalStateException("a simulation has no line to a dealer");
    }

    @Override
    void drain() {}

    @Override
    public void checkHealthy() {
      if (stopped) {
        throw new IllegalStateException("the session is closed");
      }
    }

    @Override
    public boolean hasReportedFailure() {
      return false;
    }

    @Override
    public void stop() {
      stopped = true;
    }
  }
}
