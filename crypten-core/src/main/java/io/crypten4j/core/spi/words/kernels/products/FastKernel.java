package io.crypten4j.core.spi.words.kernels.products;

import io.crypten4j.core.spi.words.ring.ConvGeometry;
import io.crypten4j.core.spi.words.ring.Matrix;
import io.crypten4j.core.spi.words.ring.RingKernel;

/** The ring's products, with fewer multiplications wherever that saves time. */
public final class FastKernel implements RingKernel {
  private final Router router;
  private final BlockedKernel direct;

  public FastKernel(String name, Router router) {
    this.router = router;
    direct = new BlockedKernel(name, router);
  }

  @Override
  public void addProduct(Matrix a, Matrix b, long[] out, int offset) {
    a.requireMultipliableBy(b);
    Matrix sum = Matrix.dense(out, offset, a.rows(), b.columns());
    int levels = Strassen.levels(a.rows(), a.columns(), b.columns(), router);
    if (levels == 0) {
      direct.add(a, b, sum);
    } else {
      Strassen.add(a, b, sum, levels, direct);
    }
  }

  @Override
  public void addConvolution(ConvGeometry geometry, long[] input, long[] weight, long[] output) {
    FastAlgorithm filter = FastConvolution.filterFor(geometry, router);
    if (filter == null) {
      direct.addConvolution(geometry, input, weight, output);
    } else {
      new FastConvolution(geometry, filter, input, weight, output).addOutput(direct);
    }
  }

  @Override
  public void addInputGradient(ConvGeometry geometry, long[] output, long[] weight, long[] input) {
    FastAlgorithm filter = FastConvolution.filterFor(geometry, router);
    if (filter == null) {
      direct.addInputGradient(geometry, output, weight, input);
    } else {
      new FastConvolution(geometry, filter, input, weight, output).addInputGradient(direct);
    }
  }

  @Override
  public void addWeightGradient(ConvGeometry geometry, long[] input, long[] output, long[] weight) {
    FastAlgorithm filter = FastConvolution.filterFor(geometry, router);
    if (filter == null) {
      direct.addWeightGradient(geometry, input, output, weight);
    } else {
      new FastConvolution(geometry, filter, input, weight, output).addWeightGradient(direct);
    }
  }

  @Override
  public String toString() {
    return direct.toString();
  }
}
