/** A JUnit 5 extension that runs one test at every party: see {@link MultiPartyTest}. */
@NullMarked
package io.crypten4j.junit;

import org.jspecify.annotations.NullMarked;
