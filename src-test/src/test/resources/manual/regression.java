import io.crypten4j.data.*;

class Fixture {
  @Test
  void regresses() throws Exception {
    StringBuilder labels = new StringBuilder("id,default\n");
    StringBuilder groups = new StringBuilder("id,x\n");
    for (int row = 0; row < 20; row++) {
      labels.append(row + (row < 4 || row >= 14 ? ",yes\n" : ",no\n"));
      groups.append(row + "," + row / 10 + "\n");
    }
    Files.writeString(Path.of("regress-clinic.csv"), labels);
    Files.writeString(Path.of("regress-lab.csv"), groups);
    Path out = Path.of("regression");
    jointly(
        mpc -> {
          Path myFile = Path.of("regress-" + mpc.self().name() + ".csv");
          // block 1
        });
    assertThat(Files.readString(out.resolve("coefficients.csv"))).contains("x,0.8109");
  }
}
