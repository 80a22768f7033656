class Fixture {
  @Test
  void trains() {
    jointly(
        mpc -> {
          Party clinic = mpc.party("clinic");
          Tensor x = Tensor.secret(clinic, () -> noise(2, 1, 28, 28));
          Tensor y = Tensor.secret(clinic, () -> PlainTensor.ofLongs(3, 7));
          // block 1
          assertThat(step).isEqualTo(1);
          assertThat(model.forward(x).reveal().shape()).isEqualTo(Shape.of(2, 10));
        });
  }

  @Test
  void ownLayer() {
    // block 2
    assertThat(new Residual().state()).containsOnlyKeys("fc.weight", "fc.bias", "gain");
    assertThat(new Residual().forward(Tensor.ones(3, 16)).shape()).isEqualTo(Shape.of(3, 16));
  }
}
