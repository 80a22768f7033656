/** Counts and sums by group over the ids that all owners hold, without disclosing those ids. */
@NullMarked
package io.crypten4j.data.internal.overlap;

import org.jspecify.annotations.NullMarked;
