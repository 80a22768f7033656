/** Reads ensembles of decision trees, and pads them to shapes that tell only their sizes. */
@NullMarked
package io.crypten4j.nn.onnx.internal.ml.trees;

import org.jspecify.annotations.NullMarked;
