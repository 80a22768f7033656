/**
 * Cuts matrix products and convolutions into blocks, and multiplies those. For this library's
 * modules; it may change in any release.
 */
@NullMarked
package io.crypten4j.core.spi.words.kernels.products;

import org.jspecify.annotations.NullMarked;
