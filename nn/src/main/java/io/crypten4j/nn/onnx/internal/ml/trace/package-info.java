/**
 * Follows a table's cells through the steps that treat each on its own, exactly and at the model's
 * owner.
 */
@NullMarked
package io.crypten4j.nn.onnx.internal.ml.trace;

import org.jspecify.annotations.NullMarked;
