/** Tunnels for gRPC through an HTTP or SOCKS proxy. */
@NullMarked
package io.crypten4j.federated.internal.proxy;

import org.jspecify.annotations.NullMarked;
