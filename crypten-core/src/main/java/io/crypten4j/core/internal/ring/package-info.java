/** Kernels on {@code long[]}, in the ring of integers modulo 2^64. */
@NullMarked
package io.crypten4j.core.internal.ring;

import org.jspecify.annotations.NullMarked;
