import io.crypten4j.data.*;

class Fixture {
  @Test
  void counts() throws Exception {
    String clinic = "amount\n", lab = "amount\n";
    for (int i = 0; i < 20; i++) {
      clinic += i + "\n";
      lab += (20 + i) + "\n";
    }
    Files.writeString(Path.of("amounts-clinic.csv"), clinic);
    Files.writeString(Path.of("amounts-lab.csv"), lab);
    jointly(
        mpc -> {
          Path myFile = Path.of("amounts-" + mpc.self().name() + ".csv");
          // block 1
          assertThat(all.median()).isEqualTo(19.5);
        });
  }

  @Test
  void sumsByGroup() throws Exception {
    String clinic = "id,v\n", lab = "id,w\n";
    for (int i = 0; i < 15; i++) {
      clinic += i + ",north\n";
      lab += (3 + i) + ",2\n";
    }
    Files.writeString(Path.of("groups-clinic.csv"), clinic);
    Files.writeString(Path.of("groups-lab.csv"), lab);
    Path out = Files.createDirectories(Path.of("overlap"));
    jointly(
        mpc -> {
          Table table = Table.read(Path.of("groups-" + mpc.self().name() + ".csv"), "id");
          // block 2
        });
    assertThat(out.resolve("groups.csv")).hasContent("group,count,sum,mean\nnorth,12,24,2");
  }
}
