package io.crypten4j.core.internal.engine;

import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Expects a piece of a program to ask the dealer for what it asked the last time, under new stream
 * numbers, and orders that ahead. A step takes an answer only if its request is the same in every
 * argument. A wrong guess discloses nothing: each answer is hidden by streams that serve no other.
 */
public final class Forecast {
  /** Set in the number of an answer that is ordered ahead. A session's own never reach it. */
  private static final long AHEAD = 1L << 62;

  /** A request without the number of its answer. */
  private record Question(int kind, LongBuffer arguments) {
    static Question of(Request request) {
      return new Question(request.kind(), LongBuffer.wrap(request.arguments()).position(1));
    }
  }

  private record Asked(long round, Request request) {}

  /** About what a request's objects take of the heap. */
  private static final long WORDS_FOR_EACH = 64;

  /** An order is one message, so its requests count for at most so many words. */
  private static final long MAX_ORDER_WORDS = 1 << 22;

  private final long maxWords;
  private final Map<Question, ArrayDeque<Delivery>> stocked = new HashMap<>();
  private final List<Asked> asked = new ArrayList<>();

  /** The stream numbers that the order counts on, which the run takes before any other. */
  private long firstReserved;

  private long reserved;
  private long taken;
  private long firstUnreserved;
  private long servedWords;
  private long room;
  private long roomInOrder;

  public Forecast(long maxBytes) {
    this.maxWords = maxBytes / Long.BYTES;
  }

  void begin(long nextId) {
    firstUnreserved = nextId;
    servedWords = 0;
    room = maxWords;
    roomInOrder = MAX_ORDER_WORDS;
  }

  boolean hasReservedId() {
    return taken < reserved;
  }

  long takeReservedId() {
    return firstReserved + taken++;
  }

  /** Notes a request of the run if it fits the stock, and gives its answer if that is in stock. */
  @Nullable Delivery take(Request request, long round) {
    long overhead = WORDS_FOR_EACH + request.arguments().length;
    if (overhead <= roomInOrder && overhead + request.words() <= room) {
      roomInOrder -= overhead;
      room -= overhead + request.words();
      asked.add(new Asked(round, request));
    }
    ArrayDeque<Delivery> answers = stocked.get(Question.of(request));
    Delivery answer = answers == null ? null : answers.poll();
    servedWords += answer == null ? 0 : request.words();
    return answer;
  }

  /** How much of what the last run needed was in stock. */
  public long servedBytes() {
    return servedWords * Long.BYTES;
  }

  /** Drops what is in stock, and gives its size. */
  long drop() {
    long words =
        stocked.values().stream()
            .flatMap(ArrayDeque::stream)
            .mapToLong(answer -> answer.request().words())
            .sum();
    stocked.clear();
    return words * Long.BYTES;
  }

  /** Ends a run that will not be repeated. */
  void forget() {
    asked.clear();
    reserved = 0;
    taken = 0;
  }

  /**
   * Ends a run, and reserves as many numbers as it took, from the next one on. Gives what fits the
   * stock, the earliest first.
   */
  List<Delivery> order(long nextId, DealerLine line) {
    asked.sort(Comparator.comparingLong(Asked::round));
    List<Delivery> order = new ArrayList<>();
    for (Asked each : asked) {
      Delivery answer = new Delivery(renumbered(each.request(), nextId), line);
      stocked
          .computeIfAbsent(Question.of(answer.request()), question -> new ArrayDeque<>())
          .add(answer);
      order.add(answer);
    }
    long used = taken + nextId - firstUnreserved;
    forget();
    firstReserved = nextId;
    reserved = used;
    return order;
  }

  long reservedIds() {
    return reserved;
  }

  /** Streams from before the run, such as the masks of weights, keep their numbers. */
  private Request renumbered(Request request, long first) {
    long[] arguments = request.arguments().clone();
    request.ids().stream()
        .forEach(
            at -> {
              long id = arguments[at];
              if (id >= firstUnreserved) {
                arguments[at] = first + taken + id - firstUnreserved;
              } else if (id >= firstReserved && id < firstReserved + taken) {
                arguments[at] = first + id - firstReserved;
              }
            });
    arguments[0] |= AHEAD;
    return new Request(request.kind(), arguments, request.words(), request.ids());
  }
}
