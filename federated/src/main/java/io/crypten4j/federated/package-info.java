/** Work with those who are no computing party: who is let in, and what they check first. */
@NullMarked
package io.crypten4j.federated;

import org.jspecify.annotations.NullMarked;
