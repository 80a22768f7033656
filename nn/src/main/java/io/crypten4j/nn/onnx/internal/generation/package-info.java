/** Runs a language model's graph once for each token, with its cache. */
@NullMarked
package io.crypten4j.nn.onnx.internal.generation;

import org.jspecify.annotations.NullMarked;
