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


  @Test
  void ownOptimizer() {
    // block 3
    Parameter weight = new Parameter(Tensor.of(1));
    weight.setGrad(Tensor.of(4));
    new Adagrad(List.of(weight), 0.5).step();
    assertThat(weight.get().item()).isCloseTo(0.5, within(1e-3));
  }
}
