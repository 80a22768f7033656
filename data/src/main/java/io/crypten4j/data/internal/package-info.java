/** What the command line and the Spark module need beyond the public API. It may change. */
@NullMarked
package io.crypten4j.data.internal;

import org.jspecify.annotations.NullMarked;
