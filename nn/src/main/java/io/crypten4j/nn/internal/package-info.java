/** What the layers share with their export. It may change in any release. */
@NullMarked
package io.crypten4j.nn.internal;

import org.jspecify.annotations.NullMarked;
