package io.crypten4j.nn.onnx.internal.ops;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.spi.words.layout.Shapes;
import io.crypten4j.nn.onnx.internal.call.Call;
import io.crypten4j.nn.onnx.internal.call.NodeArguments;
import io.crypten4j.nn.onnx.internal.call.OperatorTable;
import java.util.stream.LongStream;

/**
 * TensorScatter, which writes new rows into a cache of fixed length. Where they go may be secret.
 */
final class CacheWrites {
  private CacheWrites() {}

  static void addTo(OperatorTable table) {
    table.add("TensorScatter", CacheWrites::write);
  }

  private static Tensor write(Call call) {
    Tensor cache = call.input(0);
    Tensor update = call.input(1);
    int axis = NodeArguments.axis(call, cache.dim(), -2);
    int room = cache.size(axis);
    if (axis == 0
        || update.dim() != cache.dim()
        || !update.shape().with(axis, room).equals(cache.shape())
        || update.size(axis) > room) {
      throw Shapes.mismatch(
          "the cache and the update",
          cache.shape(),
          update.shape(),
          "do not fit along axis " + axis + ", which cannot be the batch's");
    }
    boolean circular = NodeArguments.choice(call, "mode", "linear", "circular").equals("circular");
    if (update.numel() == 0) {
      return cache;
    }
    int batch = cache.size(0);
    Tensor starts = call.hasInput(2) ? call.input(2) : Tensor.zeros(batch).to(DType.INT);
    NodeArguments.requireLength("write_indices", starts.numel(), batch);
    Tensor places = starts.reshape(batch, 1).add(Tensor.arange(update.size(axis)));
    if (circular) {
      places = Quotients.remainder(places, Tensor.ofLongs(room), false);
    }
    Tensor rows = cache.movedim(axis, 1);
    Tensor fresh = update.movedim(axis, 1);
    return (places.isSecret() ? atSecret(rows, fresh, places) : atPublic(rows, fresh, places))
        .movedim(1, axis);
  }

  private static Tensor atPublic(Tensor rows, Tensor fresh, Tensor places) {
    if (LongStream.of(places.plain().toLongs()).anyMatch(at -> at < 0 || at >= rows.size(1))) {
      throw new IllegalArgumentException(
          "it writes outside the " + rows.size(1) + " rows of its cache");
    }
    return rows.scatter(
        1, NodeArguments.alignedAt(places, 0, rows.dim()).expand(fresh.shape()), fresh);
  }

  /** A row whose place is outside the cache is dropped. */
  private static Tensor atSecret(Tensor rows, Tensor fresh, Tensor places) {
    Tensor hot = places.unsqueeze(1).eq(Tensor.arange(rows.size(1)).unsqueeze(1));
    Tensor placed =
        hot.matmul(fresh.reshape(fresh.size(0), fresh.size(1), -1)).reshape(rows.shape());
    return placed.to(rows.dtype()).where(NodeArguments.alignedAt(hot.any(2), 0, rows.dim()), rows);
  }
}
