package io.crypten4j.test.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.crypten4j.comm.spi.Sha256;
import io.crypten4j.federated.internal.quota.QuotaBook;
import io.crypten4j.test.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A quota file, as it is and with the right checksum after it, is refused or gives counts that
 * survive a charge and being written and read again.
 */
final class QuotaTarget implements Target {
  private static final String NAME = "the quotas";

  @Override
  public List<byte[]> seeds() throws IOException {
    String sample = Files.readString(Samples.at("0.2.0/vendor.quota"));
    return Stream.of(
            sample,
            sample.substring(0, sample.indexOf("sha256")),
            "crypten4j quota 1\nclient ward 999999999999999\n")
        .map(text -> text.getBytes(UTF_8))
        .toList();
  }

  @Override
  public boolean accepts(byte[] input) {
    String text = new String(input, UTF_8);
    boolean asItIs = reads(input);
    return reads((text + "sha256 " + Sha256.hex(text) + "\n").getBytes(UTF_8)) || asItIs;
  }

  private static boolean reads(byte[] file) {
    Optional<QuotaBook> read = Checks.parsed(NAME, () -> QuotaBook.parse(file, NAME));
    read.ifPresent(
        book -> {
          for (String client : book.clients()) {
            book.charge(client, "key", 0);
            QuotaBook.checkedLimit(book.limit(client).orElse(book.used(client)));
          }
          Checks.require(
              Arrays.equals(QuotaBook.parse(book.toBytes(), NAME).toBytes(), book.toBytes()),
              "it round-trips");
        });
    return read.isPresent();
  }
}
