/**
 * Joint computation between organisations' Spark applications. Start at {@link
 * io.crypten4j.spark.SparkParty}.
 */
@NullMarked
package io.crypten4j.spark;

import org.jspecify.annotations.NullMarked;
