package io.crypten4j.test;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Link;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Counts the words that a session's members really send, and keeps all that goes to the dealer. */
final class Wiretap {
  final AtomicLong wordsBetweenParties = new AtomicLong();
  final AtomicLong wordsFromDealer = new AtomicLong();

  /** Each message as its sender's name and its content, in order. */
  final List<String> toDealer = new CopyOnWriteArrayList<>();

  private Consumer<long[]> alteration = words -> {};

  /**
   * The alteration gets the sender's own array of each message of words, so that it goes on from
   * that too.
   */
  static Communicator altering(Communicator inner, Consumer<long[]> alteration) {
    Wiretap tap = new Wiretap();
    tap.alteration = alteration;
    return tap.wrap(inner);
  }

  Communicator wrap(Communicator inner) {
    return new Tapped(inner);
  }

  private final class Tapped extends ForwardingCommunicator {
    private final Map<String, Link> links = new ConcurrentHashMap<>();

    Tapped(Communicator inner) {
      super(inner);
    }

    @Override
    public Link link(String peer) {
      return links.computeIfAbsent(peer, to -> new TappedLink(name(), super.link(to)));
    }
  }

  private final class TappedLink extends ForwardingLink {
    private final String sender;

    TappedLink(String sender, Link inner) {
      super(inner);
      this.sender = sender;
    }

    @Override
    public void send(long[] words, int offset, int length) {
      if (peer().equals(Setup.DEALER)) {
        long[] sent = Arrays.copyOfRange(words, offset, offset + length);
        toDealer.add(sender + ": " + Arrays.toString(sent));
      } else if (sender.equals(Setup.DEALER)) {
        wordsFromDealer.addAndGet(length);
      } else {
        wordsBetweenParties.addAndGet(length);
      }
      alteration.accept(words);
      super.send(words, offset, length);
    }

    @Override
    public void send(byte[] message) {
      if (peer().equals(Setup.DEALER)) {
        toDealer.add(sender + ": " + HexFormat.of().formatHex(message));
      }
      super.send(message);
    }
  }
}
