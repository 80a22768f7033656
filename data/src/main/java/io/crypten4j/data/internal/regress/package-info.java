/**
 * Regression with standard errors: each owner's terms, the secret fit, and the way back to units.
 */
@NullMarked
package io.crypten4j.data.internal.regress;

import org.jspecify.annotations.NullMarked;
