/** What the readers of several modules share. Not part of the API. */
@NullMarked
package io.crypten4j.core.io.internal;

import org.jspecify.annotations.NullMarked;
