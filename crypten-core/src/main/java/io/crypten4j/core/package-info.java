/** Sessions between parties, and the plain and secret-shared tensors that they compute on. */
@NullMarked
package io.crypten4j.core;

import org.jspecify.annotations.NullMarked;
