/** Keeping the dealer's material in memory, ahead of the work that needs it. */
@NullMarked
package io.crypten4j.core.stock;

import org.jspecify.annotations.NullMarked;
