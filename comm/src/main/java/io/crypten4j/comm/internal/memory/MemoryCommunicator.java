package io.crypten4j.comm.internal.memory;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Link;
import io.crypten4j.comm.PeerException;
import io.crypten4j.comm.internal.failure.Failure;
import io.crypten4j.comm.spi.Names;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One member of an {@link MemoryNetwork}. */
final class MemoryCommunicator implements Communicator {
  private final MemoryNetwork network;
  private final String name;
  private final Map<String, MemoryLink> links = new HashMap<>();
  private final Runnable check = this::check;
  private volatile boolean closed;

  /** A peer that left too early; an abort that follows is its doing. */
  private volatile @Nullable Failure deserter;

  MemoryCommunicator(MemoryNetwork network, String name) {
    this.network = network;
    this.name = name;
    for (String peer : network.members()) {
      if (!peer.equals(name)) {
        links.put(peer, new MemoryLink(peer));
      }
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<String> members() {
    return network.members();
  }

  @Override
  public Link link(String peer) {
    Link link = links.get(peer);
    if (link == null) {
      throw Names.noLink(name(), members(), peer);
    }
    return link;
  }

  @Override
  public void abort(String reason) {
    if (!closed) {
      network.fail(Objects.requireNonNullElse(deserter, Failure.aborted(name, reason)));
    }
  }

  @Override
  public void close() {
    closed = true;
    for (MemoryLink link : links.values()) {
      link.out.closeSender();
      link.in.closeReceiver();
    }
  }

  private void check() {
    network.check();
    if (closed) {
      throw Failure.closed(name).toException();
    }
  }

  private PeerException fail(Failure failure) {
    network.fail(failure);
    return failure.toException();
  }

  private PeerException interrupted() {
    Thread.currentThread().interrupt();
    return fail(Failure.interrupted(name));
  }

  private final class MemoryLink implements Link {
    private final String peer;
    private final MemoryPipe out;
    private final MemoryPipe in;

    MemoryLink(String peer) {
      this.peer = peer;
      this.out = network.pipe(name, peer);
      this.in = network.pipe(peer, name);
    }

    @Override
    public String peer() {
      return peer;
    }

    @Override
    public void send(long[] words, int offset, int length) {
      Objects.checkFromIndexSize(offset, length, words.length);
      check();
      out.add(Arrays.copyOfRange(words, offset, offset + length));
    }

    @Override
    public void send(byte[] message) {
      check();
      out.add(message.clone());
    }

    @Override
    public void receive(long[] into, int offset, int length) {
      Objects.checkFromIndexSize(offset, length, into.length);
      Object message = take();
      if (!(message instanceof long[] words) || words.length != length) {
        throw unexpected(message, Failure.words(length));
      }
      System.arraycopy(words, 0, into, offset, length);
    }

    @Override
    public byte[] receive(int maxBytes) {
      Object message = take();
      if (!(message instanceof byte[] bytes) || bytes.length > maxBytes) {
        throw unexpected(message, Failure.controlUpTo(maxBytes));
      }
      return bytes;
    }

    @Override
    public void flush() {
      check();
      out.flush();
    }

    @Override
    public void awaitBacklog(long maxBytes) {
      try {
        out.awaitBacklog(maxBytes, check);
      } catch (InterruptedException e) {
        throw interrupted();
      }
    }

    private Object take() {
      Object message;
      try {
        message = in.take(check);
      } catch (InterruptedException e) {
        throw interrupted();
      }
      if (message == null) {
        Failure left = Failure.left(peer, name);
        deserter = left;
        throw left.toException();
      }
      return message;
    }

    private PeerException unexpected(Object message, String expected) {
      String sent =
          message instanceof long[] words
              ? Failure.words(words.length)
              : Failure.control(((byte[]) message).length);
      return fail(Failure.unexpected(peer, sent, name, expected));
    }
  }
}
