/** A private inference service: clients send shares of a query, and alone see the answer. */
@NullMarked
package io.crypten4j.federated.serving;

import org.jspecify.annotations.NullMarked;
