/** Attention, its linear forms, and rotary embeddings. */
@NullMarked
package io.crypten4j.nn.onnx.internal.ops.attention;

import org.jspecify.annotations.NullMarked;
