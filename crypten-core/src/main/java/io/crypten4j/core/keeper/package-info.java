/** Keeps one session behind many request threads, and opens another when it fails. */
@NullMarked
package io.crypten4j.core.keeper;

import org.jspecify.annotations.NullMarked;
