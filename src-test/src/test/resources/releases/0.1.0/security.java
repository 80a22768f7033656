class Fixture {
  @Test
  void addsNoise() {
    jointly(
        mpc -> {
          Tensor salaries = Tensor.secret(mpc.party(0), () -> PlainTensor.of(50_000, 900_000));
          Tensor labels = Tensor.secret(mpc.party(1), () -> PlainTensor.ofLongs(0, 4, 9));
          // block 1
          assertThat(total.item()).isCloseTo(250_000, within(28 * 400_000.0));
          assertThat(Arrays.stream(answers.toLongs())).hasSize(3).allMatch(a -> a >= 0 && a < 10);
        });
  }
}
