/** The links between members: TLS on Netty, and queues in memory. */
@NullMarked
package io.crypten4j.comm.internal.transport;

import org.jspecify.annotations.NullMarked;
