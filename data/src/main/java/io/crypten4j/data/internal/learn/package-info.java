/** The kinds of model for tables, and the ways to fit them on plain or secret rows. */
@NullMarked
package io.crypten4j.data.internal.learn;

import org.jspecify.annotations.NullMarked;
