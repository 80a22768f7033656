/** The transport that the services share. It may change in any release. */
@NullMarked
package io.crypten4j.federated.internal;

import org.jspecify.annotations.NullMarked;
