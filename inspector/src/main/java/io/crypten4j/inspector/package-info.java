/** A debugger and profiler for private computations. Start at {@link Inspector}. */
@NullMarked
package io.crypten4j.inspector;

import org.jspecify.annotations.NullMarked;
