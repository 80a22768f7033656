package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No compiler sees the descriptors, so this holds them to what the classes offer and use. */
@Tag("long")
class ModuleDescriptorsTest {
  /** The folders whose jars hold renamed copies, and the packages of the originals. */
  private static final Map<String, String> COPIES =
      Map.of("crypto", "org.bouncycastle.", "data", "org.apache.parquet.");

  /** ND4J's own descriptor is invalid, so it works on the class path only. */
  private static final String ND4J = "org.nd4j.";

  private static final Map<Path, String> MODULE_OF_JAR = new HashMap<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "crypto",
        "comm",
        "crypten-core",
        "autograd",
        "nn",
        "data",
        "federated",
        "inspector"
      })
  void exportsAllButItsInternalsAndRequiresAllThatItUses(String folder) throws Exception {
    JavaClasses classes =
        new ClassFileImporter().importPath(Path.of("..", folder, "target/classes"));
    Set<String> offered = new TreeSet<>();
    Set<String> used = new TreeSet<>();
    for (JavaClass type : classes) {
      if (!type.getName().contains(".internal.") && !type.getName().endsWith("package-info")) {
        offered.add(type.getPackageName());
      }
      for (Dependency use : type.getDirectDependenciesFromSelf()) {
        JavaClass target = use.getTargetClass().getBaseComponentType();
        if (!target.isPrimitive() && isForeign(target.getName(), folder)) {
          used.add(moduleOf(target.getName()));
        }
      }
    }
    used.remove("java.base");
    assertThat(directives(folder, "exports")).containsExactlyInAnyOrderElementsOf(offered);
    assertThat(directives(folder, "requires")).containsAll(used);
  }

  private static boolean isForeign(String type, String folder) {
    return !type.startsWith("io.crypten4j.")
        && !type.startsWith(ND4J)
        && !(COPIES.containsKey(folder) && type.startsWith(COPIES.get(folder)));
  }

  private static String moduleOf(String name) throws ClassNotFoundException, URISyntaxException {
    Class<?> type = Class.forName(name, false, ModuleDescriptorsTest.class.getClassLoader());
    if (type.getModule().isNamed()) {
      return type.getModule().getName();
    }
    Path jar = Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    return MODULE_OF_JAR.computeIfAbsent(
        jar, path -> ModuleFinder.of(path).findAll().iterator().next().descriptor().name());
  }

  private static List<String> directives(String folder, String kind) throws IOException {
    String source = Files.readString(Path.of("..", folder, "src/main/module/module-info.java"));
    return Pattern.compile("(?m)^ +" + kind + " (?:static |transitive )*([\\w.]+);")
        .matcher(source)
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
