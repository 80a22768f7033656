/** Records of what each member of a job disclosed, and to whom. They hold no private value. */
@NullMarked
package io.crypten4j.core.audit;

import org.jspecify.annotations.NullMarked;
