package io.crypten4j.core.internal.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.core.ArithmeticSharedTensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Placed;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.io.TensorMessages;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A placed value at its party, and its number alone at the others. */
final class Handle<T> implements Placed<T> {
  private final Placement placement;
  private final Party party;
  private final long number;
  private @Nullable T value;
  private boolean closed;

  Handle(Placement placement, Party party, long number, @Nullable T value) {
    this.placement = placement;
    this.party = party;
    this.number = number;
    this.value = value;
  }

  /** Checks, alike at all parties, that code at this party may read the handle. */
  static <T> Supplier<T> argument(Party reader, Placed<T> placed) {
    if (!(placed instanceof Handle<T> handle)) {
      throw new IllegalArgumentException("the argument is not a handle from party.run");
    }
    if (!handle.party.session().equals(reader.session())) {
      throw new IllegalArgumentException(handle + " belongs to another session");
    }
    if (!handle.party.equals(reader)) {
      throw new IllegalArgumentException(
          "code at " + reader + " cannot read " + handle + "; make it secret, or reveal it");
    }
    if (handle.closed) {
      throw new IllegalStateException(handle + " is closed");
    }
    handle.placement.enter("read " + handle);
    return () -> Objects.requireNonNull(handle.value);
  }

  @Override
  public Party party() {
    return party;
  }

  @Override
  public void use(Consumer<? super T> code) {
    Supplier<T> own = argument(party, this);
    placement.perform(party, () -> code.accept(own.get()));
  }

  @Override
  public ArithmeticSharedTensor share(Function<? super T, PlainTensor> tensor) {
    Supplier<T> own = argument(party, this);
    return party.session().share(party, placement.confined(party, () -> tensor.apply(own.get())));
  }

  @Override
  public byte[] revealBytes(Function<? super T, byte[]> encoding) {
    Supplier<T> own = argument(party, this);
    return party
        .session()
        .revealFrom(party, placement.confined(party, () -> encoding.apply(own.get())));
  }

  @Override
  public String revealText(Function<? super T, String> text) {
    return new String(revealBytes(own -> text.apply(own).getBytes(UTF_8)), UTF_8);
  }

  @Override
  public PlainTensor revealTensor(Function<? super T, PlainTensor> tensor) {
    return TensorMessages.fromBytes(revealBytes(own -> TensorMessages.toBytes(tensor.apply(own))));
  }

  @Override
  public void close() {
    placement.requireOutside();
    if (!closed) {
      T dropped = value;
      closed = true;
      value = null;
      placement.release(this, dropped);
    }
  }

  @Override
  public String toString() {
    return "Placed[#" + number + " at " + party + "]";
  }
}
