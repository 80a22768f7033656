/** Plans a party's work into rounds, and runs it behind the user's thread. */
@NullMarked
package io.crypten4j.core.internal.engine;

import org.jspecify.annotations.NullMarked;
