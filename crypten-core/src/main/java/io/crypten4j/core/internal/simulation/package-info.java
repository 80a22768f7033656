/** Finds where a simulation overflows or loses precision, by computing it again in doubles. */
@NullMarked
package io.crypten4j.core.internal.simulation;

import org.jspecify.annotations.NullMarked;
