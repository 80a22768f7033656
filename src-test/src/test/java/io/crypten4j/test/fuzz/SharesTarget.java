package io.crypten4j.test.fuzz;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.TensorValue;
import io.crypten4j.core.io.LoadedShares;
import io.crypten4j.core.io.ShareStore;
import io.crypten4j.core.io.Shares;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * A file of shares is refused, or loads into a simulation. An input that starts with a zero is
 * otherwise the file itself. In any other, the first byte is one more than the number of words,
 * which come last, and the header lies between; the target adds the right checksums.
 */
final class SharesTarget implements Target {
  private static final String NAME = "the store";
  private static final int PREFIX_BYTES = 16;
  private static final int SUM_BYTES = 32;

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    List<PlainTensor> tensors = new ArrayList<>(Checks.TENSORS);
    // This one has a low limb.
    tensors.add(PlainTensor.of(3e-6, -7e-8));
    for (PlainTensor tensor : tensors) {
      byte[] input = unsealed(tensor);
      byte[] file = sealed(input);
      seeds.add(input);
      seeds.add(ByteBuffer.allocate(1 + file.length).put(1, file).array());
    }
    return seeds;
  }

  private static byte[] unsealed(PlainTensor tensor) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    String id =
        simulated(
            mpc -> {
              Map<String, TensorValue> tensors = new TreeMap<>(Map.of("plain", tensor));
              tensors.put("secret", mpc.share(mpc.party(0), () -> tensor));
              Tensor reals = Tensor.secret(mpc.party(0), () -> Tensor.of(1.5, 2));
              tensors.put(
                  "masked", reals.maskedFill(reals.gt(1.75), Double.NEGATIVE_INFINITY).shared());
              return Shares.save(mpc, tensors, Map.of("epoch", "1"), out);
            });
    // The id is random, and the seeds must be the same in every run.
    byte[] file =
        out.toString(StandardCharsets.ISO_8859_1)
            .replace(id, "0".repeat(id.length()))
            .getBytes(StandardCharsets.ISO_8859_1);
    int header = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(PREFIX_BYTES - 4);
    int body = file.length - PREFIX_BYTES - header - 2 * SUM_BYTES;
    return ByteBuffer.allocate(1 + header + body)
        .put((byte) (1 + body / Long.BYTES))
        .put(file, PREFIX_BYTES, header)
        .put(file, PREFIX_BYTES + header + SUM_BYTES, body)
        .array();
  }

  static byte[] sealed(byte[] input) {
    int body = Math.min(input.length - 1, (Byte.toUnsignedInt(input[0]) - 1) * Long.BYTES);
    int header = input.length - 1 - body;
    ByteBuffer file =
        ByteBuffer.allocate(PREFIX_BYTES + header + body + 2 * SUM_BYTES)
            .order(ByteOrder.LITTLE_ENDIAN);
    file.put("C4JSHARE".getBytes(StandardCharsets.US_ASCII)).putInt(2).putInt(header);
    appendSum(file.put(input, 1, header), 0);
    appendSum(file.put(input, 1 + header, body), PREFIX_BYTES + header);
    return file.array();
  }

  private static void appendSum(ByteBuffer file, int from) {
    try {
      byte[] summed = Arrays.copyOfRange(file.array(), from, file.position());
      file.put(MessageDigest.getInstance("SHA-256").digest(summed));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public boolean accepts(byte[] input) {
    if (input.length == 0) {
      return false;
    }
    ShareStore store =
        new Bytes(input[0] == 0 ? Arrays.copyOfRange(input, 1, input.length) : sealed(input));
    return Checks.parsed(NAME, () -> Shares.describe(store)).isPresent()
        && simulated(mpc -> loads(mpc, store));
  }

  static boolean describes(byte[] file) {
    return Checks.parsed(NAME, () -> Shares.describe(new Bytes(file))).isPresent();
  }

  private static boolean loads(Session mpc, ShareStore store) {
    Optional<LoadedShares> loaded = Checks.parsed(NAME, () -> Shares.load(mpc, store));
    for (TensorValue tensor : loaded.map(LoadedShares::tensors).orElse(Map.of()).values()) {
      if (tensor instanceof PlainTensor plain) {
        Checks.requireWellFormed(plain);
      }
    }
    return loaded.isPresent();
  }

  static <T> T simulated(Function<Session, T> program) {
    Settings settings = Settings.defaults().withProtocol(Protocol.SIMULATE);
    return Session.localResults(List.of("a", "b"), settings, program).get("a");
  }

  private record Bytes(byte[] file) implements ShareStore {
    @Override
    public String name() {
      return NAME;
    }

    @Override
    public InputStream open() {
      return new ByteArrayInputStream(file);
    }

    @Override
    public Draft create(String saveId) {
      throw new UnsupportedOperationException("it is only read");
    }
  }
}
