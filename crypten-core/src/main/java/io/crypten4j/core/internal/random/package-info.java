/** Cryptographic randomness: AES in counter mode, and the keys that parties agree. */
@NullMarked
package io.crypten4j.core.internal.random;

import org.jspecify.annotations.NullMarked;
