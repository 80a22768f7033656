/**
 * Forms of functions for a few numbers, which spend bytes to save rounds. Their ranges are narrow,
 * and an alarm guards each.
 */
@NullMarked
package io.crypten4j.core.internal.fixed.shallow;

import org.jspecify.annotations.NullMarked;
