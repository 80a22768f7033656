/**
 * What the JDK's cryptography lacks. No other module may use Bouncy Castle, and no signature here
 * may name one of its types, since this module's jar holds a renamed copy.
 */
@NullMarked
package io.crypten4j.crypto.spi;

import org.jspecify.annotations.NullMarked;
