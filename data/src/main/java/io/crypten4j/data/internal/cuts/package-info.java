/** The places at which a tree may cut the inputs, and the rows below each. */
@NullMarked
package io.crypten4j.data.internal.cuts;

import org.jspecify.annotations.NullMarked;
