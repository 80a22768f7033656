/** The trained models for tables, which score plain or secret rows. */
@NullMarked
package io.crypten4j.data.internal.model;

import org.jspecify.annotations.NullMarked;
