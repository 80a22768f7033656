/** The library's own operators, which classical models are rewritten in. */
@NullMarked
package io.crypten4j.nn.onnx.internal.ml.ops;

import org.jspecify.annotations.NullMarked;
