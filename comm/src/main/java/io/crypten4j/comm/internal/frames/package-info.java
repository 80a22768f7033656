/** What is said inside TLS: frames, control messages and the greeting. */
@NullMarked
package io.crypten4j.comm.internal.frames;

import org.jspecify.annotations.NullMarked;
