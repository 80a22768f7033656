/** Plain and secret values, and the context that secret ones live in. */
@NullMarked
package io.crypten4j.core.internal.value;

import org.jspecify.annotations.NullMarked;
