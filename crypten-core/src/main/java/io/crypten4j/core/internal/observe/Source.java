package io.crypten4j.core.internal.observe;

/** Whatever an observer can be shown as an operand. */
public interface Source {
  Observation.Input asInput();
}
