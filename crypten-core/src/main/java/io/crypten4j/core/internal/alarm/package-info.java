/** Secret tests for overflow, and the one bit that sums them up before a value leaves a session. */
@NullMarked
package io.crypten4j.core.internal.alarm;

import org.jspecify.annotations.NullMarked;
