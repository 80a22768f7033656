/** Named members exchange words and bytes, in memory or over TLS. */
@NullMarked
package io.crypten4j.comm;

import org.jspecify.annotations.NullMarked;
