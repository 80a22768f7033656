/** Reads, checks, rewrites and runs ONNX graphs. */
@NullMarked
package io.crypten4j.nn.onnx.internal;

import org.jspecify.annotations.NullMarked;
