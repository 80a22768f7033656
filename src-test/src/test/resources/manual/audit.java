import io.crypten4j.core.audit.*;

class Fixture {
  @Test
  void keepsRecords() throws Exception {
    Path folder = Path.of("audited");
    Path myFile = Files.writeString(Path.of("salaries.csv"), "salary\n1\n2\n");
    // block 1
    try (var records = Files.list(folder.resolve("records"))) {
      Path record = records.filter(file -> file.toString().contains("-payroll-a-")).findAny().get();
      assertThat(key.inputNames(record, myFile)).containsExactly("salaries");
      assertThat(record).content().contains("the total of all salaries");
    }
  }
}
