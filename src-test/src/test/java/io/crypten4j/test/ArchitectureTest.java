package io.crypten4j.test;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.internal.mpc.Backend;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "io.crypten4j.";
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("io.crypten4j");

  /**
   * Each module, and those that it may use besides crypto. The optional ones do not use each other.
   */
  private static final Map<String, String> MAY_USE =
      Map.ofEntries(
          Map.entry("crypto", ""),
          Map.entry("comm", ""),
          Map.entry("core", "comm"),
          Map.entry("autograd", "comm core"),
          Map.entry("nn", "comm core autograd"),
          Map.entry("data", "comm core autograd nn"),
          Map.entry("junit", "comm core"),
          Map.entry("federated", "comm core autograd nn data"),
          Map.entry("inspector", "comm core autograd nn data"),
          Map.entry("spark", "comm core autograd nn data"),
          Map.entry("gpu", "comm core autograd nn data"),
          Map.entry("cli", "comm core autograd nn data federated inspector spark gpu"));

  @Test
  void aModuleUsesOnlyThoseBeneathIt() {
    TreeSet<String> seen = new TreeSet<>();
    TreeSet<String> forbidden = new TreeSet<>();
    for (JavaClass type : PRODUCT) {
      String module = module(type);
      seen.add(module);
      List<String> allowed = List.of((module + " crypto " + MAY_USE.get(module)).split(" "));
      type.getDirectDependenciesFromSelf().stream()
          .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT))
          .filter(use -> !allowed.contains(module(use.getTargetClass())))
          .forEach(use -> forbidden.add(use.getDescription()));
    }
    assertThat(seen)
        .contains("comm", "core", "autograd", "nn", "junit", "cli")
        .isSubsetOf(MAY_USE.keySet());
    assertThat(forbidden).isEmpty();
  }

  @Test
  void noModuleReachesIntoTheInternalsOfAnother() {
    assertThat(
            uses(
                use ->
                    use.getTargetClass().getPackageName().contains(".internal")
                        && !module(use.getTargetClass()).equals(module(use.getOriginClass()))))
        .isEmpty();
  }

  /**
   * A released type that is both a name for users and the way to its implementation points both
   * ways. Only the uses that are listed here are left out.
   */
  @Test
  void packagesFormNoCycles() {
    slices()
        .matching("io.crypten4j.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(
            named("core\\.(Session|PlainTensor|Dealer|Settings)"),
            named("core\\.(internal|spi)\\..*"))
        .ignoreDependency(
            named("comm\\.(TlsNetwork|InMemoryNetwork)"), named("comm\\.(internal|spi)\\..*"))
        .ignoreDependency(named("autograd\\.\\w+"), named("autograd\\.(internal|spi)\\..*"))
        .ignoreDependency(
            named("data\\.(internal|spi)\\..*"), named("data\\.(DataException|Statistics)"))
        .check(PRODUCT);
  }

  @Test
  void nothingAboveTheProtocolsTouchesTheWordsOfAShare() {
    assertThat(
            crossing(
                "mpc\\.(additive|dealer|ot|spdz2k)\\..*|engine\\.(Cell|Peers)",
                "mpc\\..*|engine\\..*"))
        .as("those who know a kind of share, or could send one")
        .containsExactly("Schemes");
    // The doors of the back end through which words come and go.
    Map.of(
            "peek", List.of("Alarms", "Fixed"),
            "save|load", List.of("Loading", "Saving"),
            "adopt|export", List.of("ClientShares", "ExactQuotients"))
        .forEach(
            (doors, allowed) ->
                assertThat(
                        PRODUCT.get(Backend.class).getAccessesToSelf().stream()
                            .filter(access -> access.getName().matches(doors))
                            .map(JavaAccess::getOriginOwner)
                            .filter(named("core\\.internal\\.mpc\\..*").negate())
                            .map(JavaClass::getSimpleName))
                    .as(doors)
                    .hasSameElementsAs(allowed));
  }

  @Test
  void spdz2kIsOnePackageThatOnlyTheRegistryNames() {
    assertThat(crossing("mpc\\.spdz2k\\..*", "mpc\\.spdz2k\\..*")).containsExactly("Schemes");
    assertThat(PRODUCT.get(Protocol.class).getField("SPDZ2K").getAccessesToSelf())
        .extracting(access -> access.getOriginOwner().getSimpleName())
        .containsOnly("Protocol", "Schemes");
  }

  /** The classes that use some of the core's internals, and are not among the others. */
  private static List<String> crossing(String targets, String insiders) {
    return PRODUCT.stream()
        .filter(named("core\\.internal\\.(" + insiders + ")").negate())
        .filter(
            type ->
                type.getDirectDependenciesFromSelf().stream()
                    .map(Dependency::getTargetClass)
                    .anyMatch(named("core\\.internal\\.(" + targets + ")")))
        .map(JavaClass::getSimpleName)
        .toList();
  }

  private static List<String> uses(Predicate<Dependency> wanted) {
    return PRODUCT.stream()
        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
        .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT))
        .filter(wanted)
        .map(Dependency::getDescription)
        .toList();
  }

  /** Those classes and their nested ones. */
  private static DescribedPredicate<JavaClass> named(String pattern) {
    return DescribedPredicate.describe(
        pattern,
        type ->
            type.getBaseComponentType()
                .getName()
                .matches("io\\.crypten4j\\.(" + pattern + ")(\\$.*)?"));
  }

  @Test
  void theCoreHasNoPredictableRandomness() {
    noClasses()
        .that()
        .resideInAPackage("io.crypten4j.core..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Random.class, SplittableRandom.class, ThreadLocalRandom.class)
        .orShould()
        .accessTargetWhere(uses("java.lang.(Strict)?Math", "random"))
        .check(PRODUCT);
  }

  @Test
  void theCoreGetsTheSameBitsOnEveryJvm() {
    noClasses()
        .that()
        .resideInAPackage("io.crypten4j.core..")
        .should()
        .accessTargetWhere(
            uses("java.lang.Math", "exp|expm1|log|log10|log1p|pow|cbrt|hypot|a?(sin|cos|tan)[h2]?"))
        .because("only StrictMath is the same to the bit at every party")
        .check(PRODUCT);
  }

  @Test
  void codeThatHandlesSharesOrKeysCannotLog() {
    noClasses()
        .that()
        .resideInAnyPackage(ROOT + "core.internal..", ROOT + "core.spi..", ROOT + "autograd..")
        .and()
        .doNotHaveSimpleName("KernelChoice")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.slf4j..", "java.util.logging..")
        .orShould()
        .accessTargetWhere(uses("java.lang.System", "out|err|getLogger"))
        .check(PRODUCT);
  }

  /** Calls and method references alike. */
  private static DescribedPredicate<JavaAccess<?>> uses(String owner, String methods) {
    return DescribedPredicate.describe(
        "it is " + methods + " of " + owner,
        use -> use.getTargetOwner().getName().matches(owner) && use.getName().matches(methods));
  }

  private static String module(JavaClass type) {
    return type.getPackageName().substring(ROOT.length()).split("\\.")[0];
  }
}
