/** Split learning: lower layers in the clear at each owner, and the layers above under MPC. */
@NullMarked
package io.crypten4j.federated.split;

import org.jspecify.annotations.NullMarked;
