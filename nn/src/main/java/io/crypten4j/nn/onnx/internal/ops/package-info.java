/** The table of ONNX operators. */
@NullMarked
package io.crypten4j.nn.onnx.internal.ops;

import org.jspecify.annotations.NullMarked;
