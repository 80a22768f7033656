/** All of one member's links in one job, and how they come about. */
@NullMarked
package io.crypten4j.comm.internal.mesh;

import org.jspecify.annotations.NullMarked;
