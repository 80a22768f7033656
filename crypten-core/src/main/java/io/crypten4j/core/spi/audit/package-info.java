/** What sessions, dealers and services write to an audit record. */
@NullMarked
package io.crypten4j.core.spi.audit;

import org.jspecify.annotations.NullMarked;
