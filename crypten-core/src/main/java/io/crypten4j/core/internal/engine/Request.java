package io.crypten4j.core.internal.engine;

/**
 * What a step needs from the dealer.
 *
 * @param words how many words the dealer sends in answer, to all parties together
 */
public record Request(int kind, long[] arguments, long words) {}
