package io.crypten4j.core;

/** What a tensor's elements are. An operation on two types gives the later of them. */
public enum DType {
  /** 0 or 1. */
  BOOL,
  /** Exact 64-bit integers, which wrap like Java's {@code long}. */
  INT,
  /** Doubles in a plain tensor, and fixed point in a secret one. */
  REAL
}
