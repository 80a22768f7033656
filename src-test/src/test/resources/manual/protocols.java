class Fixture {
  @Test
  void boundsAnInput() {
    jointly(
        mpc -> {
          PlainTensor ownBids = PlainTensor.of(-5, 20, 1e6);
          // block 1
          assertThat(bids.reveal().toDoubles()).containsExactly(0, 20, 1000);
        });
  }
}
