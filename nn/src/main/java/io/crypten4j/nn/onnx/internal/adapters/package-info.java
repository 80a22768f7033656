/** Adds low-rank adapters to a graph. */
@NullMarked
package io.crypten4j.nn.onnx.internal.adapters;

import org.jspecify.annotations.NullMarked;
