package io.crypten4j.core;

/** One of the organisations in a session. Only this library implements it. */
public interface Party {
  /** The name that the cluster file or {@link Session#local} gave it. */
  String name();

  /** Its position in {@link Session#parties}. */
  int rank();

  /** Whether the calling program runs as this party. A simulation runs as all of them. */
  boolean isSelf();

  /** The session that it belongs to. */
  Session session();
}
