/** Inverses of matrices, plain and secret. */
@NullMarked
package io.crypten4j.autograd.internal.linalg;

import org.jspecify.annotations.NullMarked;
