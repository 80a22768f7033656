/** What other modules share with this one. It may change in any release. */
@NullMarked
package io.crypten4j.comm.internal;

import org.jspecify.annotations.NullMarked;
