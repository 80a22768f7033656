package io.crypten4j.junit;

import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a test method at every party, once for each protocol and number of parties. The method takes
 * its party's {@link Session}, and any other parameter that JUnit can resolve. The parties are
 * named {@code party0}, {@code party1} and so on.
 *
 * <p>A party that throws, hangs or exits fails the test by name. A failed assumption at any party
 * aborts it.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
@ExtendWith(Invocations.class)
public @interface MultiPartyTest {
  /** The numbers of parties to try. The dealer is not counted. */
  int[] parties() default 2;

  /** Where the parties run. A simulation always runs in one thread of the test's JVM. */
  RunIn runIn() default RunIn.THREADS;

  /** The protocols to try. */
  Protocol[] protocol() default Protocol.DEALER;

  /** The precision of secret reals, from 8 to 24. */
  int fractionalBits() default 16;

  /** How long one run may take, from the moment that all parties are connected. */
  int timeoutSeconds() default 60;
}
