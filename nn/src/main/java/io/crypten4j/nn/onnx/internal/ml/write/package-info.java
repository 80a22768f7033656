/** Writes the nodes and the secret integers that compute with traced tables. */
@NullMarked
package io.crypten4j.nn.onnx.internal.ml.write;

import org.jspecify.annotations.NullMarked;
