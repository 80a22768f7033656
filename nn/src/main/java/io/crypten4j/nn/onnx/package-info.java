/** ONNX models as layers, and layers as ONNX models. */
@NullMarked
package io.crypten4j.nn.onnx;

import org.jspecify.annotations.NullMarked;
