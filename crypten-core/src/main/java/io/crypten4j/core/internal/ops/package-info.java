/** The primitive tensor operations, on any mix of plain and secret values. */
@NullMarked
package io.crypten4j.core.internal.ops;

import org.jspecify.annotations.NullMarked;
