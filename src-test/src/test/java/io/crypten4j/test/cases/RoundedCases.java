package io.crypten4j.test.cases;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Optional;

/**
 * Cases store nine significant digits. A product near 10^9 is then off by up to 0.5, so a case that
 * allows 2^-13 rejects the exact product too.
 */
final class RoundedCases {
  private static final MathContext STORED = new MathContext(9);

  private RoundedCases() {}

  /** If this is such a case, a copy with the exact products in place of the rounded ones. */
  static Optional<JsonObject> withExactOutput(JsonObject stored) {
    JsonArray args = stored.getAsJsonArray("args");
    if (!stored.get("op").getAsString().equals("mul")
        || !args.asList().stream().allMatch(arg -> arg.isJsonObject())
        || !args.get(0)
            .getAsJsonObject()
            .get("shape")
            .equals(args.get(1).getAsJsonObject().get("shape"))) {
      return Optional.empty();
    }
    JsonObject copy = stored.deepCopy();
    JsonArray outputs = data(copy.getAsJsonArray("out"), 0);
    boolean rejectsExact = false;
    for (int i = 0; i < outputs.size(); i++) {
      BigDecimal exact =
          data(args, 0).get(i).getAsBigDecimal().multiply(data(args, 1).get(i).getAsBigDecimal());
      BigDecimal given = outputs.get(i).getAsBigDecimal();
      if (exact.subtract(given).abs().compareTo(exact.round(STORED).ulp()) > 0) {
        // More than rounding is wrong, so the case is to fail as it stands.
        return Optional.empty();
      }
      double tolerance =
          stored.get("atol").getAsDouble()
              + stored.get("rtol").getAsDouble() * given.abs().doubleValue();
      rejectsExact |= exact.subtract(given).abs().doubleValue() > tolerance;
      outputs.set(i, new JsonPrimitive(exact));
    }
    return rejectsExact ? Optional.of(copy) : Optional.empty();
  }

  private static JsonArray data(JsonArray tensors, int position) {
    return tensors.get(position).getAsJsonObject().getAsJsonArray("data");
  }
}
