class Fixture {
  @Test
  void addsNoise() {
    jointly(
        mpc -> {
          Tensor salaries =
              Tensor.secret(mpc.party(0), () -> Tensor.of(50_000, 900_000).repeat(10_000));
          Tensor labels = Tensor.secret(mpc.party(1), () -> Tensor.ofLongs(4).repeat(2_000));
          // block 1
          // The noise ends at 28 scales, under 0.5% of the total. Unclamped, that would be 9.5e9.
          assertThat(total.item()).isCloseTo(2.5e9, within(28 * 400_000.0)).isNotEqualTo(2.5e9);
          assertThat(Arrays.stream(answers.toLongs()).distinct().sorted())
              .containsExactly(0L, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L);
          // Within six standard deviations of e^2 / (e^2 + 9).
          assertThat(Tensor.of(answers).eq(4).mean().item()).isCloseTo(0.451, within(0.067));
        });
  }
}
