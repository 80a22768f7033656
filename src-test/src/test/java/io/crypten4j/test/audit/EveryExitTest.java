package io.crypten4j.test.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.crypten4j.comm.Communicator;
import io.crypten4j.comm.Link;
import io.crypten4j.core.internal.mpc.Backend;
import io.crypten4j.core.spi.audit.JobAudit;
import io.crypten4j.core.spi.tensor.Context;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** No code can open a secret, or send a message, without an entry in the audit record. */
@Tag("long")
class EveryExitTest {
  private static final String PROTOCOLS = "io.crypten4j.core.internal.mpc";
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages(
              "io.crypten4j.core", "io.crypten4j.autograd", "io.crypten4j.nn", "io.crypten4j.data");

  @Test
  void eachUseOfTheBackEndsExitsIsEntered() {
    List<JavaCodeUnit> users =
        accesses()
            .filter(access -> access.getTargetOwner().isAssignableTo(Backend.class))
            .filter(access -> access.getName().matches("reveal|announce|export|save"))
            .map(JavaAccess::getOrigin)
            .filter(user -> !isOverride(user))
            .toList();

    assertThat(users)
        .extracting(user -> user.getOwner().getSimpleName())
        .contains("SecretTensor", "Binary", "Verdict", "Inputs", "ClientShares", "Saving");
    assertThat(users).allMatch(user -> enters(user, 1));
  }

  /** A back end that gains another way to hand out words must say how that is entered. */
  @Test
  void theBackEndHasNoOtherExit() {
    assertThat(
            Stream.of(Backend.class.getMethods())
                .filter(
                    method ->
                        method
                            .getGenericReturnType()
                            .getTypeName()
                            .matches("(?!java.util.function.Function).*(\\[]|WordSource|Saved).*"))
                .map(method -> method.getName()))
        .containsOnly("reveal", "announce", "export", "save", "peek");
  }

  @Test
  void onlyTheProtocolsAndTheSessionsHoldALink() {
    assertThat(
            accesses()
                .filter(
                    access ->
                        access.getTargetOwner().isAssignableTo(Link.class)
                            || access.getTargetOwner().isAssignableTo(Communicator.class))
                .filter(access -> !access.getName().matches("name|members|peer|abort|close"))
                .map(JavaAccess::getOriginOwner)
                .filter(
                    type ->
                        !type.getPackageName().startsWith(PROTOCOLS)
                            && !type.getPackageName().endsWith("core.internal.engine"))
                .map(JavaClass::getSimpleName))
        .containsOnly("Sessions");
  }

  private static Stream<JavaAccess<?>> accesses() {
    return PRODUCT.stream().flatMap(type -> type.getAccessesFromSelf().stream());
  }

  /** One protocol's form of an exit may build on the general one. */
  private static boolean isOverride(JavaCodeUnit user) {
    return user.getOwner().isAssignableTo(Backend.class)
        && user.getName().matches("reveal|announce|export|save");
  }

  /**
   * Whether it writes an entry itself, or through so many calls in its own class or the context.
   */
  private static boolean enters(JavaCodeUnit user, int calls) {
    return user.getMethodCallsFromSelf().stream()
        .anyMatch(
            call ->
                call.getTargetOwner().isEquivalentTo(JobAudit.class)
                    || (calls > 0
                        && (call.getTargetOwner().equals(user.getOwner())
                            || call.getTargetOwner().isEquivalentTo(Context.class))
                        && call.getTarget()
                            .resolveMember()
                            .filter(callee -> enters(callee, calls - 1))
                            .isPresent()));
  }
}
