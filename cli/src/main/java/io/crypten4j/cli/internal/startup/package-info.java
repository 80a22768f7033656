/** What the launcher scripts run once, so that later commands start quickly. */
@NullMarked
package io.crypten4j.cli.internal.startup;

import org.jspecify.annotations.NullMarked;
