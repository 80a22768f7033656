/** Layers, optimisers and batches, for plain and secret tensors alike. */
@NullMarked
package io.crypten4j.nn;

import org.jspecify.annotations.NullMarked;
