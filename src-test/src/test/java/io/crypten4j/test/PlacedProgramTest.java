package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.crypten4j.autograd.Tensor;
import io.crypten4j.core.Party;
import io.crypten4j.core.Placed;
import io.crypten4j.core.PlainTensor;
import io.crypten4j.core.Protocol;
import io.crypten4j.core.Session;
import io.crypten4j.junit.MultiPartyTest;
import io.crypten4j.junit.RunIn;
import java.util.Scanner;
import org.junit.jupiter.api.Tag;

/** One program with placed code, and its refusals, wherever the parties run. */
class PlacedProgramTest {
  @MultiPartyTest(protocol = {Protocol.SIMULATE, Protocol.DEALER})
  void inOneProcess(Session mpc) {
    program(mpc);
  }

  @Tag("long")
  @MultiPartyTest(runIn = RunIn.PROCESSES)
  void acrossProcesses(Session mpc) {
    program(mpc);
  }

  private static void program(Session mpc) {
    Party clinic = mpc.party(0);
    Party lab = mpc.party(1);
    Placed<Scanner> file = lab.run(() -> new Scanner("3 4 gout"));
    Placed<PlainTensor> rows = lab.run(file, in -> PlainTensor.of(in.nextInt(), in.nextInt()));

    assertThatThrownBy(() -> clinic.run(rows, PlainTensor::toDoubles))
        .isInstanceOf(IllegalArgumentException.class);
    Throwable failure = catchThrowable(() -> lab.run(file, in -> Integer.parseInt(in.next())));
    assertThat(failure.toString().contains("gout")).isEqualTo(lab.isSelf());
    assertThatThrownBy(() -> clinic.run(() -> rows.revealTensor(values -> values)))
        .hasMessageContaining(clinic.isSelf() ? "runs there alone" : "its own error says why");
    file.close();
    assertThatThrownBy(() -> lab.run(file, Scanner::next)).hasMessageEndingWith("is closed");

    Placed<PlainTensor> sum = clinic.revealHere(Tensor.secret(rows).sum().shared());
    assertThat(sum.revealTensor(total -> total).item()).isEqualTo(7);
  }
}
