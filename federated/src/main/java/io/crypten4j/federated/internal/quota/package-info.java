/** The owner's count of each client's rows, and its file. */
@NullMarked
package io.crypten4j.federated.internal.quota;

import org.jspecify.annotations.NullMarked;
