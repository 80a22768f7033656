/** The generated control messages of the TLS transport. */
@NullMarked
package io.crypten4j.comm.internal;

import org.jspecify.annotations.NullMarked;
