/** The links between members that are threads of one JVM. */
@NullMarked
package io.crypten4j.comm.internal.memory;

import org.jspecify.annotations.NullMarked;
