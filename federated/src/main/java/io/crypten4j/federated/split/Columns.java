package io.crypten4j.federated.split;

import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import java.util.function.Supplier;

/**
 * What one party knows about every row. All owners list the same rows in the same order, along the
 * first dimension.
 */
public final class Columns {
  private final Party owner;
  private final Supplier<PlainTensor> training;
  private final Supplier<PlainTensor> validation;

  private Columns(Party owner, Supplier<PlainTensor> training, Supplier<PlainTensor> validation) {
    this.owner = owner;
    this.training = training;
    this.validation = validation;
  }

  /** An owner's part of the training and the validation rows. The suppliers run there only. */
  public static Columns of(
      Party owner, Supplier<PlainTensor> training, Supplier<PlainTensor> validation) {
    return new Columns(owner, training, validation);
  }

  Party owner() {
    return owner;
  }

  Supplier<PlainTensor> training() {
    return training;
  }

  Supplier<PlainTensor> validation() {
    return validation;
  }
}
