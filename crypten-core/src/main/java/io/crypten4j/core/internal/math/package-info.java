/** Functions in fixed point, written once against the protocol interface. */
@NullMarked
package io.crypten4j.core.internal.math;

import org.jspecify.annotations.NullMarked;
