package io.crypten4j.test.leaks;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Link;
import io.crypten4j.core.Session;
import io.crypten4j.test.ForwardingCommunicator;
import io.crypten4j.test.ForwardingLink;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;

/** All that the members of one session send, receive and say when they fail. */
final class Recording {
  static final String OPENING = "opening";

  private final Queue<Message> sent = new ConcurrentLinkedQueue<>();
  private final Queue<Message> received = new ConcurrentLinkedQueue<>();
  private final Queue<String> reasons = new ConcurrentLinkedQueue<>();
  private final Map<String, String> phases = new ConcurrentHashMap<>();
  private final UnaryOperator<Message> damage;

  Recording() {
    this(UnaryOperator.identity());
  }

  /** Every message passes through {@code damage} as it is sent. */
  Recording(UnaryOperator<Message> damage) {
    this.damage = damage;
  }

  /** Finishes this party's work so far, and labels what follows. */
  void begin(Session mpc, String phase) {
    mpc.sync();
    phases.put(mpc.self().name(), phase);
  }

  List<Message> sent() {
    return List.copyOf(sent);
  }

  /** In the order of each link. */
  List<Message> received() {
    return List.copyOf(received);
  }

  List<Message> view(String member) {
    return received.stream().filter(message -> message.to().equals(member)).toList();
  }

  List<Message> link(String from, String to) {
    return view(to).stream().filter(message -> message.from().equals(from)).toList();
  }

  /** Waits for the message of this number on a link. */
  synchronized Message await(String from, String to, int number) {
    while (true) {
      List<Message> link =
          sent.stream().filter(m -> m.from().equals(from) && m.to().equals(to)).toList();
      if (link.size() > number) {
        return link.get(number);
      }
      try {
        wait();
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private synchronized void noteSent(Message message) {
    sent.add(message);
    notifyAll();
  }

  List<String> reasons() {
    return List.copyOf(reasons);
  }

  Communicator wrap(Communicator inner) {
    Map<String, Link> links = new ConcurrentHashMap<>();
    return new ForwardingCommunicator(inner) {

      @Override
      public Link link(String peer) {
        return links.computeIfAbsent(peer, to -> new RecordedLink(name(), super.link(to)));
      }

      @Override
      public void abort(String reason) {
        reasons.add(reason);
        super.abort(reason);
      }
    };
  }

  private final class RecordedLink extends ForwardingLink {
    private final String self;

    RecordedLink(String self, Link inner) {
      super(inner);
      this.self = self;
    }

    @Override
    public void send(long[] words, int offset, int length) {
      send(
          new Message(
              phase(), self, peer(), Arrays.copyOfRange(words, offset, offset + length), null));
    }

    @Override
    public void send(byte[] message) {
      send(new Message(phase(), self, peer(), null, message.clone()));
    }

    private void send(Message intact) {
      Message message = damage.apply(intact);
      noteSent(message);
      if (message.isWords()) {
        super.send(message.words(), 0, message.words().length);
      } else {
        super.send(message.bytes());
      }
    }

    @Override
    public void receive(long[] into, int offset, int length) {
      super.receive(into, offset, length);
      received.add(
          new Message(
              phase(), peer(), self, Arrays.copyOfRange(into, offset, offset + length), null));
    }

    @Override
    public byte[] receive(int maxBytes) {
      byte[] message = super.receive(maxBytes);
      received.add(new Message(phase(), peer(), self, null, message.clone()));
      return message;
    }

    private String phase() {
      return phases.getOrDefault(self, OPENING);
    }
  }
}
