package io.crypten4j.test.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.io.Npy;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A NumPy file is refused, or gives a tensor that survives being written and read again. */
final class NpyTarget implements Target {

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>(Checks.TENSORS.stream().map(NpyTarget::bytes).toList());
    String matrix = new String(seeds.get(1), ISO_8859_1);
    for (String type : List.of(">f2", "<f4", "|u1", ">i2", "=i4", ">i8")) {
      seeds.add(matrix.replace("<f8", type).replace("False", "True ").getBytes(ISO_8859_1));
    }
    return seeds;
  }

  @Override
  public boolean accepts(byte[] input) {
    Optional<PlainTensor> read =
        Checks.parsed("the stream", () -> Npy.read(new ByteArrayInputStream(input)));
    read.ifPresent(
        tensor -> {
          Checks.requireWellFormed(tensor);
          Checks.require(
              Npy.read(new ByteArrayInputStream(bytes(tensor))).equals(tensor), "it round-trips");
        });
    return read.isPresent();
  }

  private static byte[] bytes(PlainTensor tensor) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Npy.write(tensor, out);
    return out.toByteArray();
  }
}
