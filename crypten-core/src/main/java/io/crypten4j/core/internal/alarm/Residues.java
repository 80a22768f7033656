package io.crypten4j.core.internal.alarm;

import io.crypten4j.core.Shape;
import io.crypten4j.core.internal.layout.Layout;
import io.crypten4j.core.internal.math.Fixed;
import io.crypten4j.core.internal.math.Machine;
import io.crypten4j.core.internal.math.Multiplication;
import io.crypten4j.core.internal.protocol.Bits;
import io.crypten4j.core.internal.protocol.Shared;
import java.math.BigInteger;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;

/**
 * Finds a product that wrapped around by casting out a prime: the product of the factors' residues
 * must be congruent to the result. A wrong one passes once in 131,071 times.
 */
final class Residues {
  private static final long PRIME = (1 << 17) - 1;
  private static final long INVERSE =
      BigInteger.valueOf(PRIME).modInverse(BigInteger.ONE.shiftLeft(Long.SIZE)).longValue();

  /** A multiple of the prime below 2^62 has a quotient below this. */
  private static final long LARGEST_QUOTIENT = 1L << 45;

  /** An operand that is used again, such as a weight, keeps its residues and their opening. */
  private final Map<Shared, Shared> known = new WeakHashMap<>();

  /** Where a product's result is wrong. */
  Bits wrong(Product product) {
    Fixed exact = product.exact().relabelled(0);
    Fixed result = product.result().relabelled(0);
    int bits = product.exact().scale() - product.result().scale();
    Fixed remainder = exact.minus(result.affine(1L << bits, 0));
    Fixed gap =
        product
            .multiplication()
            .exact(of(product.left()), of(product.right()))
            .minus(of(result).affine((1L << bits) % PRIME, 0))
            .minus(remainder);
    // Modulo 2^64, the inverse takes the prime's small multiples to small numbers, and no others.
    return gap.affine(INVERSE, 0).outside(LARGEST_QUOTIENT);
  }

  /** Elementwise products that drop equally many bits, as one. */
  static Product joined(List<Product> products) {
    return new Product(
        Multiplication.ELEMENTWISE,
        joined(products, Product::left),
        joined(products, Product::right),
        joined(products, Product::exact),
        joined(products, Product::result));
  }

  private static Fixed joined(List<Product> products, Function<Product, Fixed> part) {
    Fixed first = part.apply(products.get(0));
    List<Shared> bases = products.stream().map(p -> part.apply(p).operand().base()).toList();
    List<Layout> views =
        products.stream().map(p -> part.apply(p).layout().expand(p.result().shape())).toList();
    int length = views.stream().mapToInt(Layout::numel).sum();
    Function<List<long[]>, long[]> join =
        shares -> {
          LongBuffer all = LongBuffer.allocate(length);
          for (int i = 0; i < views.size(); i++) {
            all.put(views.get(i).read(shares.get(i)));
          }
          return all.array();
        };
    Machine machine = first.machine();
    return Fixed.of(
        machine, machine.linear().mapAll(bases, length, join), Shape.of(length), first.scale());
  }

  /** Small integers that are congruent to the raw values. */
  private Fixed of(Fixed x) {
    Machine machine = x.machine();
    long[] words = x.known();
    if (words != null) {
      return Fixed.known(
          machine, Arrays.stream(words).map(word -> word % PRIME).toArray(), x.layout(), 0);
    }
    Shared base = x.operand().base();
    Shape vector = Shape.of(base.length());
    Shared residues = known.get(base);
    if (residues == null) {
      Fixed all = Fixed.of(machine, base, vector, 0);
      residues = all.minus(all.times(1.0 / PRIME, 0).affine(PRIME, 0)).flat();
      known.put(base, residues);
    }
    return Fixed.of(machine, residues, vector, 0).view(x.layout());
  }
}
