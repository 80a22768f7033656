/** The {@code crypten} command, one class for each subcommand. */
@NullMarked
package io.crypten4j.cli;

import org.jspecify.annotations.NullMarked;
