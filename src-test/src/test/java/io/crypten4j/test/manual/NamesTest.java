package io.crypten4j.test.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Our names in the last column of the tables of {@code from-pytorch.md} are public API. */
class NamesTest {
  private static final List<String> PACKAGES =
      List.of("core", "core.io", "autograd", "nn", "nn.onnx", "comm", "junit");

  /** The variables that the page uses. */
  private static final Map<String, String> VARIABLES =
      Map.of("x", "Tensor", "mpc", "Session", "model", "Layer", "optimizer", "Optimizer");

  private static final Pattern CODE = Pattern.compile("`([^`]+)`");
  private static final Pattern USE =
      Pattern.compile("(new |@)?(\\w+)(?:\\.(\\w+))?(?:\\(([^()]*)\\))?");

  static List<String> names() {
    return Page.read(Page.ROOT.resolve("docs/from-pytorch.md"))
        .text()
        .lines()
        .filter(line -> line.startsWith("| "))
        .map(row -> row.substring(row.lastIndexOf(" | ")))
        .flatMap(cell -> CODE.matcher(cell).results().map(code -> code.group(1)))
        .toList();
  }

  @Test
  void allExist() {
    assertThat(names()).hasSizeGreaterThan(80).allMatch(NamesTest::exists);
  }

  @Test
  void noticesWrongNames() {
    assertThat(List.of("Module", "x.view(2)", "x.topk(k)", "Tensor.relu()", "new Linear(3)"))
        .noneMatch(NamesTest::exists);
  }

  /** Whether the type is public, and has the member with that number of parameters. */
  private static boolean exists(String code) {
    Matcher use = USE.matcher(code);
    if (!use.matches()) {
      return false;
    }
    boolean onInstance = VARIABLES.containsKey(use.group(2));
    String name = use.group(3);
    String arguments = use.group(4);
    return type(VARIABLES.getOrDefault(use.group(2), use.group(2)))
        .filter(
            type -> {
              if ("new ".equals(use.group(1))) {
                return Arrays.stream(type.getConstructors()).anyMatch(c -> takes(c, arguments));
              }
              return name == null
                  || Stream.<Member>concat(
                          Arrays.stream(type.getFields()),
                          Arrays.stream(type.getMethods()).filter(m -> takes(m, arguments)))
                      .filter(member -> member.getName().equals(name))
                      .anyMatch(
                          member ->
                              arguments == null
                                  || Modifier.isStatic(member.getModifiers()) != onInstance);
            })
        .isPresent();
  }

  private static boolean takes(java.lang.reflect.Executable code, @Nullable String arguments) {
    if (arguments == null) {
      return true;
    }
    int count = arguments.isEmpty() ? 0 : arguments.split(",", -1).length;
    int parameters = code.getParameterCount();
    return code.isVarArgs() ? count >= parameters - 1 : count == parameters;
  }

  private static Optional<Class<?>> type(String name) {
    Module module = NamesTest.class.getModule();
    return PACKAGES.stream()
        .<Class<?>>map(pack -> Class.forName(module, "io.crypten4j." + pack + "." + name))
        .filter(type -> type != null && Modifier.isPublic(type.getModifiers()))
        .findFirst();
  }
}
