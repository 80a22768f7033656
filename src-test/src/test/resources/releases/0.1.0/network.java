class Fixture {
  @Test
  void reduces() throws Exception {
    writeHere(LoopbackCluster.create(PARTIES, null));
    String printed = printedBy(() -> together(() -> member("clinic"), () -> member("lab")));
    assertThat(printed.lines()).containsExactly("[2, 4]", "[2, 4]");
  }

  void member(String myName) {
    // block 1
  }
}
