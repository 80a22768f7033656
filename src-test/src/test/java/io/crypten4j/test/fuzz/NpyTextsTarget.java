package io.crypten4j.test.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.crypten4j.core.io.NpyTexts;
import io.crypten4j.core.io.Texts;
import io.crypten4j.test.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A NumPy file of texts is refused, or gives texts that survive being written and read again. */
final class NpyTextsTarget implements Target {
  private final Path file;

  NpyTextsTarget(Path folder) {
    file = folder.resolve("texts.npy");
  }

  @Override
  public List<byte[]> seeds() throws IOException {
    byte[] sample = Files.readAllBytes(Samples.at("0.2.0/texts.npy"));
    return List.of(
        sample,
        new String(sample, ISO_8859_1).replace("False", "True ").getBytes(ISO_8859_1),
        npy("|S3", "(2,)", "ab\0\303\266c"),
        npy(">U1", "()", "\0\0\0a"),
        npy("<U9", "(2, 0)", ""));
  }

  static byte[] npy(String type, String shape, String elements) {
    String header = "{'descr':'" + type + "','fortran_order':False,'shape':" + shape + "}";
    return ("\223NUMPY\1\0" + (char) header.length() + "\0" + header + elements)
        .getBytes(ISO_8859_1);
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    Inputs.write(file, input);
    Optional<Texts> read = Checks.parsed(file.toString(), () -> NpyTexts.read(file));
    read.ifPresent(
        texts -> {
          NpyTexts.write(texts, file);
          Checks.require(NpyTexts.read(file).equals(texts), "it round-trips");
        });
    return read.isPresent();
  }
}
