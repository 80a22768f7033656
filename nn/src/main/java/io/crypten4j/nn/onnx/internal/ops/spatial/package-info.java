/** Convolutions, pools and resizing. */
@NullMarked
package io.crypten4j.nn.onnx.internal.ops.spatial;

import org.jspecify.annotations.NullMarked;
