import io.crypten4j.data.*;

class Fixture {
  @Test
  void joins() throws Exception {
    Files.writeString(Path.of("join-clinic.csv"), "id,v\nc,1\na,2\nb,3\n");
    Files.writeString(Path.of("join-lab.csv"), "id,w\nb,4\nd,5\nc,6\n");
    jointly(
        mpc -> {
          Table table = Table.read(Path.of("join-" + mpc.self().name() + ".csv"), "id");
          // block 1
          assertThat(common.ids("id")).containsExactly("b", "c");
        });
  }
}
