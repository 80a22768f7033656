/** The link to one peer, which outlives the connections that carry it. */
@NullMarked
package io.crypten4j.comm.internal.link;

import org.jspecify.annotations.NullMarked;
