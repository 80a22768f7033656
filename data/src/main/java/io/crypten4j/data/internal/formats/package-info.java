/** Unpacks gzip, workbooks and Parquet, and writes their typed cells as text. */
@NullMarked
package io.crypten4j.data.internal.formats;

import org.jspecify.annotations.NullMarked;
