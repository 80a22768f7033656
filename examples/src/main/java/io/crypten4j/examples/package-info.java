/** Whole programs that use the library. */
@NullMarked
package io.crypten4j.examples;

import org.jspecify.annotations.NullMarked;
