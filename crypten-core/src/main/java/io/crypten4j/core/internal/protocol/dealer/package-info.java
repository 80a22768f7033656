/**
 * The protocol with a dealer. Each class holds both the parties' side and the dealer's side of one
 * primitive.
 */
@NullMarked
package io.crypten4j.core.internal.protocol.dealer;

import org.jspecify.annotations.NullMarked;
