/** JMH benchmarks of single operations. */
@NullMarked
package io.crypten4j.benchmarks.jmh;

import org.jspecify.annotations.NullMarked;
