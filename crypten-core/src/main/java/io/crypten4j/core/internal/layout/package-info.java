/** Strided views of flat arrays, and the loops that move words between them. */
@NullMarked
package io.crypten4j.core.internal.layout;

import org.jspecify.annotations.NullMarked;
