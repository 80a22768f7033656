/** A link's data in each direction: its buffers, its window, and what is kept to send again. */
@NullMarked
package io.crypten4j.comm.internal.stream;

import org.jspecify.annotations.NullMarked;
