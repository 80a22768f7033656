package io.crypten4j.test.failures;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A member dies, freezes, is cut off or is merely busy in the middle of a job. */
class LostMemberTest extends Processes {
  /** Longer than a loaded machine stalls a JVM. Without it, no silence ends a job within a test. */
  private static final Duration SILENCE = Duration.ofSeconds(8);

  private static final String LOST = "lost its connection to %s";
  private static final String SILENT = "heard nothing from %s for " + SILENCE.toSeconds() + " s";
  private static final String SHORT_SILENCE = "-Dsilence=" + SILENCE.toSeconds();

  @ParameterizedTest
  @ValueSource(strings = {"lab", "dealer"})
  void killedIsNamedWithoutAnyTimeOut(String victim) throws Exception {
    List<Child> members = running(all("forever"));
    members.get(MEMBERS.indexOf(victim)).process().destroyForcibly();
    assertOthersBlame(victim, LOST, members);
  }

  @ParameterizedTest
  @ValueSource(strings = {"lab", "dealer"})
  void frozenIsNamedAtTheTimeOut(String victim) throws Exception {
    List<Child> members = running(all("forever", SHORT_SILENCE));
    members.get(MEMBERS.indexOf(victim)).signal("STOP");
    assertOthersBlame(victim, SILENT, members);
  }

  @ParameterizedTest
  @ValueSource(strings = {"lab", "dealer"})
  void cutOffFailsOnBothSidesAtTheTimeOut(String victim) throws Exception {
    try (Relay cable = new Relay()) {
      misinform("lab", "dealer", cable::to);
      misinform(
          victim.equals("lab") ? "lab" : "clinic",
          victim.equals("lab") ? "clinic" : victim,
          cable::to);
      List<Child> members = running(all("forever", SHORT_SILENCE));
      cable.unplug();
      assertOthersBlame(victim, SILENT, members);
      members.get(MEMBERS.indexOf(victim)).exits(3);
    }
  }

  @Test
  void busyForLongerThanTheTimeOutIsNoFailure() throws Exception {
    List<Child> members = running(withBusyClinic(SHORT_SILENCE));
    Thread.sleep(SILENCE.toMillis() * 3 / 2);
    endWork(members.get(0));
    for (Child member : members) {
      member.exits(0);
    }
  }

  @Test
  void aPartyInItsOwnCodeDelaysNobodyAndIsWarned() throws Exception {
    List<Child> members = running(withBusyClinic());
    Child clinic = members.get(0);
    members.get(2).process().destroyForcibly();
    assertOthersBlame("dealer", LOST, members.subList(1, 3));
    clinic.awaitLine("has failed while clinic is busy");
    endWork(clinic);
    assertThat(clinic.exits(3)).contains("blames dealer");
  }

  private List<Child> withBusyClinic(String... flags) throws Exception {
    return List.of(
        member("clinic", "busy", flags),
        member("lab", "prompt", flags),
        member("dealer", "dealOne", flags));
  }

  private static void endWork(Child busy) throws Exception {
    busy.process().getOutputStream().write('\n');
    busy.release();
  }

  private static List<Child> running(List<Child> members) throws Exception {
    members.get(0).awaitLine("running");
    members.get(1).awaitLine("running");
    return members;
  }

  private static void assertOthersBlame(String victim, String cause, List<Child> members)
      throws Exception {
    for (Child member : members) {
      if (!member.name().equals(victim)) {
        assertThat(member.exits(3))
            .contains("blames " + victim)
            .containsPattern("crypten: .*" + cause.formatted(victim));
      }
    }
  }
}
