package io.crypten4j.examples;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.DType;
import io.crypten4j.core.Party;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Session;
import io.crypten4j.core.Settings;
import io.crypten4j.core.Shape;
import io.crypten4j.nn.onnx.OnnxModel;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * Private sentence embedding with all-MiniLM-L6-v2. The vendor never sees the text or the vectors,
 * and the client never sees the weights.
 */
public final class EmbedSentences {
  private static final int TOKENS = 16;

  private EmbedSentences() {}

  /**
   * The arguments are a folder with the model and its tokeniser, and then two or more sentences.
   */
  public static void main(String[] args) {
    if (args.length < 3) {
      System.err.println("usage: EmbedSentences FOLDER SENTENCE SENTENCE...");
      System.exit(2);
    }
    List<String> sentences = List.of(args).subList(1, args.length);
    Tensor vectors = embed(Path.of(args[0]), sentences);
    for (int i = 1; i < sentences.size(); i++) {
      double cosine = vectors.select(0, 0).dot(vectors.select(0, i)).plain().item();
      System.out.printf(Locale.ROOT, "%.3f  %s | %s%n", cosine, sentences.get(0), sentences.get(i));
    }
  }

  /** The client's unit vectors, one row for each sentence. */
  static Tensor embed(Path folder, List<String> sentences) {
    Map<String, Optional<PlainTensor>> results =
        Session.localResults(
            List.of("vendor", "client"),
            Settings.defaults(),
            mpc -> {
              Party client = mpc.party("client");
              OnnxModel model =
                  OnnxModel.secretFrom(
                      mpc.party("vendor"),
                      () -> OnnxModel.read(folder.resolve("all-minilm-l6-v2.onnx")));
              Tensor ids = Tensor.secret(client, () -> tokenize(folder, sentences));
              Tensor mask = ids.ne(0);
              Map<String, Tensor> inputs =
                  Map.of(
                      "input_ids",
                      ids,
                      "attention_mask",
                      mask,
                      "token_type_ids",
                      Tensor.full(ids.shape(), 0).to(DType.INT));
              Tensor tokens = Tensor.noGrad(() -> model.run(inputs)).values().iterator().next();
              // Pooled before the reveal: each token's own vector would say more about the model.
              return tokens.keep(mask.unsqueeze(2)).sum(1).normalize(1).revealTo(client);
            });
    return Tensor.of(Objects.requireNonNull(results.get("client")).orElseThrow());
  }

  private static PlainTensor tokenize(Path folder, List<String> sentences) {
    WordPieces pieces = new WordPieces(folder.resolve("all-minilm-l6-v2-tokenizer.json"));
    long[] ids =
        sentences.stream()
            .flatMapToLong(sentence -> LongStream.of(pieces.ids(sentence, TOKENS)))
            .toArray();
    return PlainTensor.of(ids, Shape.of(sentences.size(), TOKENS));
  }
}
