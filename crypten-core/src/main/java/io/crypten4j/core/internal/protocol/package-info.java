/** What a protocol must offer, and the local algebra that all of them share. */
@NullMarked
package io.crypten4j.core.internal.protocol;

import org.jspecify.annotations.NullMarked;
