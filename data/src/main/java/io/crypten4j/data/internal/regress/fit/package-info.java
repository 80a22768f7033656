/** Maximum likelihood on secret rows, by Newton's method. It knows nothing of tables or units. */
@NullMarked
package io.crypten4j.data.internal.regress.fit;

import org.jspecify.annotations.NullMarked;
