/** The operators that run subgraphs, and those on sequences. */
@NullMarked
package io.crypten4j.nn.onnx.internal.ops.control;

import org.jspecify.annotations.NullMarked;
