/** Scores a model on the held-out rows, beside always guessing. */
@NullMarked
package io.crypten4j.data.internal.score;

import org.jspecify.annotations.NullMarked;
