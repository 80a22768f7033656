/** What the launcher scripts run once, so that later commands start quickly. */
@NullMarked
package io.crypten4j.cli.startup;

import org.jspecify.annotations.NullMarked;
