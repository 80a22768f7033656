/** Single TLS connections: listening for them, dialling them, and telling who is there. */
@NullMarked
package io.crypten4j.comm.internal.transport;

import org.jspecify.annotations.NullMarked;
