package io.crypten4j.core.internal.protocol.ot;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.engine.Cell;
import io.crypten4j.core.internal.layout.Addition;
import io.crypten4j.core.internal.protocol.Bilinear;
import io.crypten4j.core.internal.protocol.Operand;
import io.crypten4j.core.internal.protocol.Shared;

/**
 * Gilboa's products. Each party multiplies its own shares. For the cross terms, each bit of one
 * party's left share chooses the other's right shares, shifted by that bit's place.
 */
final class GilboaProducts {
  private GilboaProducts() {}

  static Shared elementwise(Pair pair, Operand a, Operand b) {
    int length = a.layout().numel();
    return plan(
        pair,
        a,
        b,
        length,
        new Fan(
            length,
            1,
            (element, sources, targets) -> {
              sources[0] = element;
              targets[0] = element;
            }));
  }

  static Shared bilinear(Pair pair, Bilinear product, Operand a, Operand b) {
    Shape left = a.layout().shape();
    Shape right = b.layout().shape();
    int length = product.resultShape(left, right).numel();
    if (product instanceof Bilinear.Convolution convolution) {
      // The weight chooses, or the output when the weight is the unknown.
      return plan(pair, b, a, length, Fan.of(convolution));
    }
    // The words sent are the same either way, but the smaller operand needs fewer transfers.
    return left.numel() <= right.numel()
        ? plan(pair, a, b, length, Fan.ofLeft(left, right))
        : plan(pair, b, a, length, Fan.ofRight(left, right));
  }

  private static Shared plan(Pair pair, Operand chooser, Operand other, int length, Fan fan) {
    Cell choosing = chooser.base().share();
    Cell sending = other.base().share();
    Transfers.Size size =
        new Transfers.Size((long) Long.SIZE * fan.elements(), fan.width(), Addition.RING);
    return pair.shared(
        pair.transfers()
            .plan(
                length,
                size,
                Pair.BOTH_CHOOSE,
                out ->
                    new Crossing(
                            fan,
                            chooser.layout().read(choosing.words()),
                            other.layout().read(sending.words()),
                            out)
                        .withOwnTerms(),
                choosing,
                sending));
  }

  private static final class Crossing implements Batch {
    private final Fan fan;
    private final long[] choosing;
    private final long[] sending;
    private final long[] out;
    private final int[] sources;
    private final int[] targets;
    private int element = -1;
    private long word;

    Crossing(Fan fan, long[] choosing, long[] sending, long[] out) {
      this.fan = fan;
      this.choosing = choosing;
      this.sending = sending;
      this.out = out;
      this.sources = new int[fan.width()];
      this.targets = new int[fan.width()];
    }

    Batch withOwnTerms() {
      for (long each = 0; each < fan.elements(); each++) {
        moveTo(Long.SIZE * each);
        for (int k = 0; k < sources.length; k++) {
          if (sources[k] >= 0) {
            out[targets[k]] += word * sending[sources[k]];
          }
        }
      }
      return this;
    }

    private void moveTo(long transfer) {
      if (transfer >>> 6 != element) {
        element = (int) (transfer >>> 6);
        fan.links().of(element, sources, targets);
        word = choosing[element];
      }
    }

    @Override
    public long choice(long transfer) {
      moveTo(transfer);
      return word >>> transfer;
    }

    @Override
    public void message(long transfer, long[] into) {
      moveTo(transfer);
      for (int k = 0; k < into.length; k++) {
        into[k] = sources[k] < 0 ? 0 : sending[sources[k]] << transfer;
      }
    }

    @Override
    public void keep(long transfer, long[] shares, int from) {
      moveTo(transfer);
      for (int k = 0; k < targets.length; k++) {
        if (sources[k] >= 0) {
          out[targets[k]] += shares[from + k];
        }
      }
    }
  }
}
