/** The operators of quantised models, whose scales and zero points may be secret. */
@NullMarked
package io.crypten4j.nn.onnx.internal.ops.quantized;

import org.jspecify.annotations.NullMarked;
