package io.crypten4j.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.comm.Link;

/** What a task tells its driver. */
record Report(Kind kind, byte[] body) {
  enum Kind {
    /** The answer that the driver waits for. */
    REPLY,
    /** The task's session has closed, at this cost. */
    DONE,
    /** A failure that another attempt may not have. */
    FAILED,
    /** A fault of the data or the program, which every attempt would meet. */
    REFUSED
  }

  static Report of(Kind kind, String text) {
    return new Report(kind, text.getBytes(UTF_8));
  }

  static Report receive(Link link) {
    return new Report(
        Kind.valueOf(new String(link.receive(16), UTF_8)), link.receive(Integer.MAX_VALUE));
  }

  void send(Link link) {
    link.send(kind.name().getBytes(UTF_8));
    link.send(body);
    link.flush();
  }

  String text() {
    return new String(body, UTF_8);
  }
}
