package io.crypten4j.federated.split;

import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import java.util.function.Supplier;

/**
 * What one party knows about every row. All owners list the same rows in the same order, along the
 * first dimension. The suppliers run at the owner only.
 *
 * @param owner who holds these columns
 * @param training its part of the training rows
 * @param validation its part of the validation rows
 */
public record Columns(
    Party owner, Supplier<PlainTensor> training, Supplier<PlainTensor> validation) {}
