/**
 * {@link io.crypten4j.autograd.Tensor}: plain or secret, with PyTorch's operations and gradients.
 */
@NullMarked
package io.crypten4j.autograd;

import org.jspecify.annotations.NullMarked;
