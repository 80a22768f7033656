package io.crypten4j.nn.onnx.internal.generation;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.spi.tensor.Value;
import io.crypten4j.core.spi.tensor.ops.Caches;
import io.crypten4j.core.spi.tensor.ops.Shallow;
import io.crypten4j.core.spi.tensor.ops.Unrounded;
import io.crypten4j.nn.onnx.internal.ops.attention.AttentionOperator;
import java.util.List;

/** The steps of the standard's attention, in a decoder. */
record CachedAttention(boolean shallow, Pending pending) implements AttentionOperator.Steps {
  @Override
  public Tensor extend(Tensor past, Tensor fresh) {
    return Tensor.of(Caches.extend(List.of(Value.of(past), Value.of(fresh)), 2));
  }

  @Override
  public Tensor matmul(Tensor a, Tensor b) {
    return new DecodingProducts(shallow).matmul(a, b);
  }

  @Override
  public Tensor scores(Tensor products, double scale) {
    return pending.rounded(products).mul(scale);
  }

  @Override
  public Tensor softmax(Tensor products, double scale) {
    return shallow && Unrounded.is(Value.of(products)) && Pending.canWait(scale)
        ? Tensor.of(Shallow.softmax(Value.of(products), scale))
        : scores(products, scale).softmax(-1);
  }
}
