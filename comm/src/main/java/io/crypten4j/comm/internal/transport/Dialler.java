package io.crypten4j.comm.internal.transport;

import com.google.protobuf.ByteString;
import io.crypten4j.comm.Member;
import io.crypten4j.comm.internal.Wire.Control;
import io.crypten4j.comm.internal.Wire.Hello;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.internal.frames.Frames;
import io.crypten4j.comm.internal.frames.Handshake;
import io.netty.channel.ChannelFuture;
import io.netty.util.concurrent.Future;
import java.net.ProtocolException;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reaches one peer, trying again until that answers with its hello or a refusal. Each round tries
 * all its addresses, and no try waits for the end of another, which may be lost in a black hole.
 * Used on the event loop only, but for {@link #obstacle}.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Dialler {
  /** The head start of each address over the next. */
  private static final long STAGGER_MILLIS = 250;

  private static final long STALL_MILLIS = 3000;
  private static final long MIN_PAUSE_MILLIS = 20;
  private static final long MAX_PAUSE_MILLIS = 500;
  private static final SecureRandom RANDOM = new SecureRandom();

  /** Who is told how it goes. An answer or a refusal is the last news. */
  public interface Caller {
    void answered(Connection connection, Hello answer);

    void refused(Failure reason);

    /** Every address has been tried in vain, and will be again. */
    void hindered(Obstacle obstacle);
  }

  private final Endpoint endpoint;
  private final Member peer;
  private final Routes routes;
  private final Hello hello;
  private final long stallMillis;
  private final Caller caller;
  private final Deque<Routes.Route> untried = new ArrayDeque<>();
  private final Set<Attempt> attempts = new HashSet<>();
  private @Nullable Future<?> timer;
  private long pauseMillis = MIN_PAUSE_MILLIS;
  private int round;
  private boolean lookingUp;
  private boolean retrying = true;

  /** The most telling obstacle of this round. */
  private @Nullable Obstacle met;

  private volatile Obstacle obstacle = Obstacle.NO_ANSWER;

  private Dialler(
      Endpoint endpoint, Member peer, Routes routes, Hello hello, long stallMillis, Caller caller) {
    this.endpoint = endpoint;
    this.peer = peer;
    this.routes = routes;
    this.hello = hello;
    this.stallMillis = stallMillis;
    this.caller = caller;
  }

  /** A dialler for a new link, which gets an id that no other link or process has. */
  public static Dialler of(Endpoint endpoint, Member peer, Hello hello, Caller caller) {
    byte[] id = new byte[Handshake.LINK_ID_BYTES];
    RANDOM.nextBytes(id);
    Hello named = hello.toBuilder().setLinkId(ByteString.copyFrom(id)).build();
    return new Dialler(endpoint, peer, new Routes(endpoint, peer), named, STALL_MILLIS, caller);
  }

  /** A dialler for another connection of the same link, with several rounds in its time-out. */
  public Dialler resuming(String jobId, Caller next) {
    long tenth = endpoint.options().silenceTimeout().toMillis() / 10;
    long stall = Math.max(STAGGER_MILLIS, Math.min(STALL_MILLIS, tenth));
    Hello again = hello.toBuilder().setJobId(jobId).setResuming(true).build();
    return new Dialler(endpoint, peer, routes, again, stall, next);
  }

  public ByteString linkId() {
    return hello.getLinkId();
  }

  /** Why the latest round came to nothing. */
  public Obstacle obstacle() {
    return obstacle;
  }

  /** Starts a round. */
  public void dial() {
    if (!retrying) {
      return;
    }
    round++;
    List<Routes.Route> known = routes.known();
    lookUp(known.isEmpty());
    if (!known.isEmpty()) {
      untried.addAll(known);
      tryNext();
    }
  }

  /** Lets the tries that are under way finish, and starts no more. */
  public void windDown() {
    retrying = false;
    untried.clear();
    cancelTimer();
  }

  public void stop() {
    windDown();
    List.copyOf(attempts).forEach(Attempt::abandon);
  }

  /** Only a round that knows no address waits for the name server. */
  private void lookUp(boolean awaited) {
    if (lookingUp) {
      return;
    }
    lookingUp = true;

    routes.refresh(
        () -> {
          lookingUp = false;
          if (awaited && retrying) {
            untried.addAll(routes.known());
            met = untried.isEmpty() ? Obstacle.unknownHost(routes.isProxied()) : null;
            tryNext();
          }
        });
  }

  private void tryNext() {
    Routes.Route route = untried.poll();
    if (route != null) {
      if (untried.isEmpty()) {
        later(stallMillis, this::stalled);
      } else {
        later(STAGGER_MILLIS, this::tryNext);
      }
      new Attempt().start(route);
    } else if (retrying && attempts.stream().noneMatch(Attempt::isOfThisRound)) {
      later(pauseMillis, this::dial);
      // Every try at a proxy is a line in somebody's log.
      long longer = pauseMillis + (routes.isProxied() ? pauseMillis / 4 : 1);
      pauseMillis = Math.min(MAX_PAUSE_MILLIS, longer);
      report();
    }
  }

  private void stalled() {
    note(Obstacle.NO_ANSWER);
    report();
    dial();
  }

  /** A refusal says least: it is what an address that the peer never listened on gives too. */
  private void note(Obstacle cause) {
    if (met == null || met.isRefusal() || (met.mayPass() && !cause.mayPass())) {
      met = cause;
    }
  }

  private void report() {
    obstacle = Objects.requireNonNullElse(met, Obstacle.NO_ANSWER);
    met = null;
    caller.hindered(obstacle);
  }

  private void later(long millis, Runnable task) {
    cancelTimer();
    timer = endpoint.schedule(millis, task);
  }

  private void cancelTimer() {
    if (timer != null) {
      timer.cancel(false);
    }
  }

  /** One connection, up to the peer's answer. */
  private final class Attempt implements Connection.Owner {
    private int ownRound = round;
    private @Nullable Connection connection;

    boolean isOfThisRound() {
      return ownRound == round;
    }

    void start(Routes.Route route) {
      attempts.add(this);
      ChannelFuture dialled =
          endpoint.dial(
              route,
              opened -> {
                connection = opened;
                opened.handTo(this);
              });
      dialled.addListener(
          done -> {
            if (!done.isSuccess()) {
              lost(done.cause());
            }
          });
    }

    void abandon() {
      attempts.remove(this);
      if (connection != null) {
        connection.close();
      }
    }

    @Override
    public void secured() {
      Connection open = Objects.requireNonNull(connection);
      if (!open.peer().equals(peer.name())) {
        fail(Obstacle.otherMember(open.peer()));
        return;
      }
      // The peer takes the latest connection that greets it, so only one may.
      attempts.stream().filter(other -> other != this).toList().forEach(Attempt::abandon);
      untried.clear();
      met = null;
      ownRound = round;
      later(stallMillis, Dialler.this::stalled);
      open.greet(hello);
    }

    @Override
    public void control(Control control) throws ProtocolException {
      if (control.hasHello()) {
        attempts.remove(this);
        stop();
        caller.answered(Objects.requireNonNull(connection), control.getHello());
      } else if (control.hasAbort()) {
        stop();
        caller.refused(Frames.failure(control.getAbort()));
      } else {
        throw new ProtocolException("a message before the handshake");
      }
    }

    @Override
    public void lost(@Nullable Throwable cause) {
      fail(Obstacle.of(cause, endpoint.self().name(), routes.isProxied()));
    }

    private void fail(Obstacle cause) {
      if (!attempts.contains(this)) {
        return;
      }
      abandon();
      note(cause);
      if (isOfThisRound()) {
        tryNext();
      }
    }
  }
}
