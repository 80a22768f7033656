package io.crypten4j.examples;

import com.knuddels.jtokkit.Encodings;
import com.knuddels.jtokkit.api.Encoding;
import com.knuddels.jtokkit.api.EncodingType;
import com.knuddels.jtokkit.api.IntArrayList;
import io.crypten4j.core.Session;
import io.crypten4j.nn.onnx.GenerationOptions;
import io.crypten4j.nn.onnx.OnnxModel;
import io.crypten4j.nn.onnx.PrivateGeneration;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Text in and text out with GPT-2. The vendor sees neither, and the client never sees the weights.
 */
public final class GenerateText {
  private static final int END_OF_TEXT = 50_256;

  private GenerateText() {}

  /** The arguments are an export of a GPT-2, a prompt, and the number of tokens to add. */
  public static void main(String[] args) {
    if (args.length != 3 || !args[2].matches("\\d{1,5}")) {
      System.err.println("usage: GenerateText MODEL.onnx PROMPT TOKENS");
      System.exit(2);
    }
    System.out.println(
        args[1] + continuation(Path.of(args[0]), args[1], Integer.parseInt(args[2])));
  }

  static String continuation(Path file, String prompt, int count) {
    Encoding tokenizer = Encodings.newLazyEncodingRegistry().getEncoding(EncodingType.R50K_BASE);
    Map<String, Optional<long[]>> results =
        Session.localResults(
            List.of("vendor", "client"),
            mpc ->
                PrivateGeneration.runAndReveal(
                    OnnxModel.secretFrom(mpc.party("vendor"), () -> OnnxModel.read(file)),
                    mpc.party("client"),
                    () ->
                        IntStream.of(tokenizer.encodeOrdinary(prompt).toArray())
                            .asLongStream()
                            .toArray(),
                    GenerationOptions.tokens(count).withStopTokens(END_OF_TEXT)));
    IntArrayList text = new IntArrayList();
    LongStream.of(Objects.requireNonNull(results.get("client")).orElseThrow())
        .filter(token -> token != END_OF_TEXT)
        .forEach(token -> text.add((int) token));
    return tokenizer.decode(text);
  }
}
