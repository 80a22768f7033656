package io.crypten4j.test;

import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Link;
import java.util.List;

/** Passes every call on, so that a tap overrides only what it watches or alters. */
public abstract class ForwardingCommunicator implements Communicator {
  private final Communicator inner;

  protected ForwardingCommunicator(Communicator inner) {
    this.inner = inner;
  }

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
    return inner.link(peer);
  }

  @Override
  public void abort(String reason) {
    inner.abort(reason);
  }

  @Override
  public void close() {
    inner.close();
  }
}
