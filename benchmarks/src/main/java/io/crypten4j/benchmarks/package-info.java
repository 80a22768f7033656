/** The crypten bench command: whole workloads across processes. */
@NullMarked
package io.crypten4j.benchmarks;

import org.jspecify.annotations.NullMarked;
