package io.crypten4j.test;

import io.crypten4j.comm.Link;

/** Passes every call on, so that a tap overrides only what it watches or alters. */
public abstract class ForwardingLink implements Link {
  private final Link inner;

  protected ForwardingLink(Link inner) {
    this.inner = inner;
  }

  @Override
  public String peer() {
    return inner.peer();
  }

  @Override
  public void send(long[] words, int offset, int length) {
    inner.send(words, offset, length);
  }

  @Override
  public void send(byte[] message) {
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
