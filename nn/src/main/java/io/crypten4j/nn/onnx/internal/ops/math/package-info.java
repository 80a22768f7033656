/** Functions of single numbers that tensors lack, built from those that they have. */
@NullMarked
package io.crypten4j.nn.onnx.internal.ops.math;

import org.jspecify.annotations.NullMarked;
