package io.crypten4j.data.internal.parties;

import io.crypten4j.core.Party;
import io.crypten4j.core.Session;
import io.crypten4j.core.audit.Purpose;
import io.crypten4j.core.spi.AllToAll;
import io.crypten4j.core.spi.tensor.Context;
import io.crypten4j.data.DataException;
import io.crypten4j.data.internal.text.Text;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Checks that the parties mean the same job. A refusal is the same at all of them. */
public final class Agreement {
  private Agreement() {}

  /** Runs a job whose refusal leaves the session usable. If it then closes, it has failed. */
  public static <T> T job(Session mpc, Supplier<T> job) {
    try {
      return job.get();
    } catch (DataException e) {
      Context.of(mpc.party(0).session()).failTogether();
      throw e;
    }
  }

  /** Shows each party's options to all, and refuses the first that differs. */
  public static void requireSameOptions(Session mpc, Map<String, String> options) {
    List<String> names = List.copyOf(options.keySet());
    List<List<String>> all =
        Purpose.of(
                "the options, which all parties must give alike",
                () -> AllToAll.revealText(mpc, String.join("\n", options.values())))
            .stream()
            .map(text -> text.lines().toList())
            .toList();
    for (int i = 0; i < names.size(); i++) {
      String first = valueAt(all.get(0), i);
      for (Party party : mpc.parties()) {
        String other = valueAt(all.get(party.rank()), i);
        if (!other.equals(first)) {
          throw new DataException(
              "the option "
                  + names.get(i)
                  + " is "
                  + Text.quote(first)
                  + " at "
                  + mpc.party(0).name()
                  + " but "
                  + Text.quote(other)
                  + " at "
                  + party.name()
                  + "; every party must give the same");
        }
      }
    }
    Context.of(mpc.party(0).session()).audit().agreed(options);
  }

  private static String valueAt(List<String> values, int index) {
    return index < values.size() ? values.get(index) : "";
  }
}
