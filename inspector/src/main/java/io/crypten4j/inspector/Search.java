package io.crypten4j.inspector;

import java.util.Optional;

/**
 * A run towards a name.
 *
 * @param from how many times the program could have paused before it began
 * @param cautious whether the name may well be wrong, so that it stops at the first sign of that
 */
record Search(Target target, long from, boolean cautious) {
  private static final String AGAIN = " Press Run to again to search on.";

  /** Why it gives up at this operation. A run that can be repeated need not. */
  Optional<String> givesUpAt(RecordedOperation node, boolean canRestart) {
    if (canRestart) {
      return Optional.empty();
    }
    if (node.operation().equals("close")) {
      return Optional.of(nothing() + ". The program is about to end.");
    }
    return cautious && node.operation().equals("reveal")
        ? Optional.of(nothing() + " before this reveal." + AGAIN)
        : Optional.empty();
  }

  Optional<String> givesUpAfterStep(int step) {
    return cautious
        ? Optional.of(nothing() + " in training step " + step + "." + AGAIN)
        : Optional.empty();
  }

  String nothing() {
    return "Nothing called " + target + " came up";
  }
}
