package io.crypten4j.data.internal.regress;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.autograd.spi.WideReals;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Shape;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.data.internal.parties.Integers;
import io.crypten4j.data.internal.regress.fit.Maximum;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The way from the fit's coefficients back to the columns' own units, in secret. Each term is a sum
 * of them, times a power of two. The weights hold the owners' means and scales, and are never
 * opened.
 *
 * @param weights a row for each term, with the intercept's first if it has one
 * @param offsets what is added to each sum
 * @param exponents of the powers of two
 */
record OwnUnits(WideReals weights, WideReals offsets, Tensor exponents) {
  /** Rows that are each scaled to a length from 1 to 2, by a power of two. */
  private record Scaled(WideReals rows, Tensor exponents) {
    static Scaled from(Party owner, int count, int width, IntFunction<double[]> row) {
      Tensor shared =
          Integers.from(
              owner,
              Shape.of(count, 1 + width),
              () -> IntStream.range(0, count).mapToObj(row).flatMapToLong(Scaled::words).toArray());
      return new Scaled(WideReals.of(shared.narrow(1, 1, width)), shared.narrow(1, 0, 1));
    }

    private static LongStream words(double[] row) {
      int exponent = Math.getExponent(OrthogonalTerms.length(row));
      return LongStream.concat(
          LongStream.of(exponent),
          Arrays.stream(row).mapToLong(x -> WideReals.word(Math.scalb(x, -exponent))));
    }

    /** The words for a larger exponent. */
    Tensor at(Tensor exponent) {
      Tensor gap = exponent.sub(exponents).unsqueeze(-1);
      return rows.mul(WideReals.shrunk(gap.gt(Tensor.arange(WideReals.BITS)), 1)).words();
    }
  }

  static OwnUnits of(Owners owners, JointRows joint, boolean hasIntercept) {
    List<Tensor> weights = new ArrayList<>();
    List<Tensor> exponents = new ArrayList<>();
    for (Party owner : owners.withTerms()) {
      int width = owners.width(owner);
      int before = owners.start(owner);
      Scaled own =
          Scaled.from(
              owner, width, width, term -> owners.blocks().of(owner).terms().weightsOf(term));
      weights.add(own.rows().words().pad(1 + before, owners.terms() - before - width));
      exponents.add(own.exponents());
    }
    Party labelOwner = owners.labelOwner();
    Supplier<Outcome> outcome = owners.blocks().supply(labelOwner, OwnerBlock::outcome);
    Tensor offsets = WideReals.of(0).words();
    if (hasIntercept) {
      Scaled own =
          Scaled.from(
              labelOwner, 1, 2, i -> new double[] {outcome.get().offset(), joint.intercept()});
      Scaled intercept = beside(Stream.concat(Stream.of(own), centrings(owners)).toList());
      Tensor row = intercept.rows().words();
      offsets = row.narrow(1, 0, 1).pad(0, 0, 0, owners.terms());
      weights.add(0, row.narrow(1, 1, 1 + owners.terms()));
      exponents.add(0, intercept.exponents());
    }
    Tensor ofLabel =
        Integers.from(labelOwner, Shape.of(1), () -> new long[] {outcome.get().exponent()});
    return new OwnUnits(
        WideReals.of(Tensor.cat(0, weights)),
        WideReals.of(offsets),
        Tensor.cat(0, exponents).add(ofLabel));
  }

  private static Stream<Scaled> centrings(Owners owners) {
    return owners.withTerms().stream()
        .map(
            owner ->
                Scaled.from(
                    owner,
                    1,
                    owners.width(owner),
                    i -> owners.blocks().of(owner).terms().interceptWeights()));
  }

  /** One row from several, under the largest of their exponents. */
  private static Scaled beside(List<Scaled> parts) {
    Tensor exponent =
        Tensor.cat(0, parts.stream().map(Scaled::exponents).toList()).max().reshape(1, 1);
    return new Scaled(
        WideReals.of(Tensor.cat(1, parts.stream().map(part -> part.at(exponent)).toList())),
        exponent);
  }

  /** Gives the recipient each term's estimate and standard error. */
  Optional<List<Estimate>> revealTo(Party recipient, Maximum maximum) {
    Maximum.Estimates sums = maximum.combine(weights, offsets);
    return Purpose.of(
            "the coefficients and their standard errors",
            () ->
                Tensor.cat(1, sums.values().words(), sums.logErrors().words(), exponents)
                    .revealTo(recipient))
        .map(PlainTensor::toLongs)
        .map(
            words ->
                IntStream.range(0, words.length / 3).mapToObj(i -> decode(words, 3 * i)).toList());
  }

  private static Estimate decode(long[] words, int at) {
    int exponent = (int) words[at + 2];
    return new Estimate(
        Math.scalb((double) words[at], exponent - WideReals.BITS),
        Math.scalb(Math.exp(Math.scalb((double) words[at + 1], -WideReals.BITS)), exponent));
  }

  /** One term's result. */
  record Estimate(double value, double error) {}
}
