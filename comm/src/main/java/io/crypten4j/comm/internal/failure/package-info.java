/** Why a job ended, in words that are alike on every transport. */
@NullMarked
package io.crypten4j.comm.internal.failure;

import org.jspecify.annotations.NullMarked;
