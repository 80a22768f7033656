import io.crypten4j.data.*;

class Fixture {
  @Test
  void trainsPredictsAndCounts() throws Exception {
    String clinic = "id,amount,diagnosis\n", lab = "id,amount\n";
    for (int i = 0; i < 20; i++) {
      clinic += i + "," + i + "," + (i < 10 ? "well" : "ill") + "\n";
      lab += i + "," + (20 + i) + "\n";
    }
    Files.writeString(Path.of("clinic.csv"), clinic);
    Files.writeString(Path.of("lab.csv"), lab);
    jointly(
        mpc -> {
          Path myFile = Path.of(mpc.self().name() + ".csv");
          Path folder = Path.of("result"),
              modelFolder = folder,
              out = Files.createDirectories(Path.of("scores"));
          {
            // block 1
          }
          {
            // block 2
          }
          // block 3
          assertThat(all.median()).isEqualTo(19.5);
        });
    assertThat(Files.readAllLines(Path.of("scores", "predictions.csv"))).hasSize(21);
  }
}
