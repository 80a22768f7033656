/** The hook through which an inspector follows a session. */
@NullMarked
package io.crypten4j.core.internal.observe;

import org.jspecify.annotations.NullMarked;
