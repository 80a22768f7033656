/** What commands share: exit statuses, options, and members as local processes. */
@NullMarked
package io.crypten4j.cli.internal;

import org.jspecify.annotations.NullMarked;
