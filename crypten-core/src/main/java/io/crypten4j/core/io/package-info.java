/** Tensors in and out: NumPy files, protobuf messages, ND4J arrays and saved shares. */
@NullMarked
package io.crypten4j.core.io;

import org.jspecify.annotations.NullMarked;
