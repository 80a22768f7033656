/** Tables as people save them, their fitted preprocessing, and joint training on them. */
@NullMarked
package io.crypten4j.data;

import org.jspecify.annotations.NullMarked;
