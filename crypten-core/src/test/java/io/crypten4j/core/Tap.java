package io.crypten4j.core;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Link;
import java.util.List;

/** Hears what members send, on the threads that send it. Other modules' tests use it too. */
public interface Tap {
  void words(String from, String to, long[] words, int offset, int length);

  void bytes(String from, String to, byte[] message);

  default void aborted(String reason) {}

  default Communicator wrap(Communicator inner) {
    return new TappedMember(inner, this);
  }

  /** A communicator whose links tell a tap. */
  record TappedMember(Communicator inner, Tap tap) implements Communicator {
    @Override
    public String name() {
      return inner.name();
    }

    @Override
    public List<String> members() {
      return inner.members();
    }

    @Override
    public Link link(String peer) {
      return new TappedLink(name(), inner.link(peer), tap);
    }

    @Override
    public void abort(String reason) {
      tap.aborted(reason);
      inner.abort(reason);
    }

    @Override
    public void close() {
      inner.close();
    }
  }

  /** A link that tells a tap of each message before it sends it. */
  record TappedLink(String sender, Link inner, Tap tap) implements Link {
    @Override
    public String peer() {
      return inner.peer();
    }

    @Override
    public void send(long[] words, int offset, int length) {
      tap.words(sender, peer(), words, offset, length);
      inner.send(words, offset, length);
    }

    @Override
    public void send(byte[] message) {
      tap.bytes(sender, peer(), message);
      inner.send(message);
    }

    @Override
    public void receive(long[] into, int offset, int length) {
      inner.receive(into, offset, length);
    }

    @Override
    public byte[] receive(int maxBytes) {
      return inner.receive(maxBytes);
    }

    @Override
    public void flush() {
      inner.flush();
    }

    @Override
    public void awaitBacklog(long maxBytes) {
      inner.awaitBacklog(maxBytes);
    }
  }
}
