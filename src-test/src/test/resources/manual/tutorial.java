class Fixture {
  @Test
  void acrossHosts() throws Exception {
    LoopbackCluster members = LoopbackCluster.create(PARTIES, "dealer");
    writeHere(members);
    String printed =
        printedBy(
            () ->
                together(
                    () -> deal(members.cluster(), members.key("dealer")),
                    () -> party("clinic", 30),
                    () -> party("lab", 12)));
    assertThat(printed.lines()).containsExactly("42.0 cases in all", "42.0 cases in all");
  }

  void party(String myName, double myCases) {
    // block 3
  }
}
