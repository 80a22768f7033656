package embedded;

import java.util.Arrays;
import java.util.concurrent.Callable;

/** Runs the checks that the arguments name. A project has only those that it can compile. */
public final class Main {
  private Main() {}

  public static void main(String[] modules) {
    try {
      for (String module : modules) {
        String check = Character.toUpperCase(module.charAt(0)) + module.substring(1) + "Check";
        Object result =
            ((Callable<?>) Class.forName("embedded." + check).getConstructor().newInstance())
                .call();
        System.out.println("crypten-" + module + " works: " + result);
      }
    } catch (Throwable e) {
      e.printStackTrace();
      // Another member's thread may still be waiting.
      System.exit(1);
    }
  }

  static void expect(double[] actual, double... expected) {
    boolean close = actual.length == expected.length;
    for (int i = 0; close && i < actual.length; i++) {
      close = Math.abs(actual[i] - expected[i]) < 0.001;
    }
    if (!close) {
      throw new AssertionError(Arrays.toString(actual) + " is not " + Arrays.toString(expected));
    }
  }
}
