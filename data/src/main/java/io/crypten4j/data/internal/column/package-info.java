/** What a column of one table means: its kind, its placeholders and the shape of its values. */
@NullMarked
package io.crypten4j.data.internal.column;

import org.jspecify.annotations.NullMarked;
