package io.crypten4j.core.spi.audit;

/** The ways in which something leaves a member. */
public enum DisclosureKind {
  STEPS("the program's operations and their sizes, but no value"),
  INPUT("the shape, type and class of a secret input, but not its values"),
  STATUS("whether one party's own code failed"),
  MESSAGE("one party's message"),
  OVERFLOW("whether a result depends on an overflow"),
  REVEAL("a secret tensor's values"),
  MATCHES("which of the recipient's ids all parties hold"),
  SAVE("to each party its own shares, which together give the values"),
  EXPORT("this party's shares, for someone who will collect all parties'"),
  QUERY("the shape of a client's input, and a share of it for each server"),
  ANSWER("an output of the model, of which each server sends a share");

  final String what;

  DisclosureKind(String what) {
    this.what = what;
  }
}
