/** Opens, runs and closes sessions. */
@NullMarked
package io.crypten4j.core.internal.session;

import org.jspecify.annotations.NullMarked;
