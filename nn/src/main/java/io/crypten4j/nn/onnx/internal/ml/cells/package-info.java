/** How the numbers and texts of a table become integers that can be compared exactly. */
@NullMarked
package io.crypten4j.nn.onnx.internal.ml.cells;

import org.jspecify.annotations.NullMarked;
