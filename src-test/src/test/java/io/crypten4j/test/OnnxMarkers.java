package io.crypten4j.test;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Link;
import io.crypten4j.core.Protocol;
import io.crypten4j.nn.onnx.internal.graph.ElementType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Values to plant in a model's constants, and a search for them in what members send. */
final class OnnxMarkers {
  static final Setup SETUP = new Setup(Protocol.DEALER, 2, Setup.Transport.MEMORY);

  static final float REAL = 0.7316243f;
  static final float LARGE = 48213.57f;
  static final float SMALL = 1.2345678e-7f;
  static final float WIDE = 5.4321987e9f;
  static final long INTEGER = 918273645;
  static final String TEXT = "confidential";

  static final Tensor WEIGHTS = Tensor.of(REAL, -1.5, 0.25, 2.5);

  private OnnxMarkers() {}

  record Case(String name, OnnxGraph graph) {}

  static Case of(String name, OnnxGraph graph) {
    return new Case(name, graph.input("x", ElementType.FLOAT).input("ids", ElementType.INT64));
  }

  /** Keeps all that a member sends. */
  static Communicator tapped(Communicator inner, List<byte[]> sent) {
    return proxy(
        Communicator.class,
        inner,
        (method, arguments, result) ->
            result instanceof Link link
                ? proxy(
                    Link.class,
                    link,
                    (call, given, answer) -> {
                      if (call.getName().equals("send")) {
                        sent.add(
                            given[0] instanceof long[] words
                                ? bytes(words)
                                : ((byte[]) given[0]).clone());
                      }
                      return answer;
                    })
                : result);
  }

  private interface After {
    Object apply(Method method, Object[] arguments, Object result);
  }

  private static <T> T proxy(Class<T> type, T inner, After after) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              try {
                return after.apply(method, arguments, method.invoke(inner, arguments));
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  private static byte[] bytes(long... words) {
    ByteBuffer bytes =
        ByteBuffer.allocate(words.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asLongBuffer().put(words);
    return bytes.array();
  }

  static void assertNoMarker(List<byte[]> sent) {
    assertThat(markersIn(sent)).isEmpty();
  }

  /**
   * For a run that sends masked bits. In fixed point {@link #REAL} is two bytes and six zeros, as a
   * short vector of bits is by chance. A constant that is sent in the clear comes again in a second
   * run.
   */
  static void assertNoMarkerInRunsOf(Supplier<List<byte[]>> run) {
    Set<String> found = markersIn(run.get());
    if (!found.isEmpty()) {
      assertThat(markersIn(run.get())).doesNotContainAnyElementsOf(found);
    }
  }

  /**
   * Four or five bytes may turn up among shares by chance, so they count only in a message that
   * holds the graph.
   */
  private static Set<String> markersIn(List<byte[]> sent) {
    List<String> markers = new ArrayList<>(List.of(TEXT, text(bytes(INTEGER))));
    String varint = "";
    for (long rest = INTEGER; rest > 0; rest >>= 7) {
      varint += (char) ((rest & 127) | (rest > 127 ? 128 : 0));
    }
    List<String> shortMarkers =
        new ArrayList<>(List.of(varint, text(bytes(INTEGER)).substring(0, 4)));
    for (float real : new float[] {REAL, LARGE, -LARGE, SMALL, WIDE}) {
      shortMarkers.add(text(bytes(Float.floatToIntBits(real))).substring(0, 4));
      markers.add(text(bytes(Double.doubleToLongBits(real))));
      if (real != SMALL) {
        markers.add(text(bytes(Math.round(Math.scalb((double) real, 16)))));
      }
    }
    assertThat(sent).isNotEmpty();
    Set<String> found = new HashSet<>();
    for (byte[] message : sent) {
      String text = text(message);
      markers.stream().filter(text::contains).forEach(found::add);
      if (text.contains("the_")) {
        shortMarkers.stream().filter(text::contains).forEach(found::add);
      }
    }
    return found;
  }

  private static String text(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }
}
