package io.crypten4j.test;

import static org.assertj.core.api.Assertions.assertThat;

import io.crypten4j.autograd.Tensor;
import org.junit.jupiter.api.Test;

/** Picking from a plain tensor that is a view of another. */
class PlainViewTest {
  @Test
  void picksWhatACopyWouldGive() {
    Tensor view = Tensor.arange(60).reshape(3, 4, 5).permute(2, 0, 1);
    Tensor copy = Tensor.ofLongs(view.plain().toLongs()).reshape(5, 3, 4);
    Tensor index = Tensor.ofLongs(2, 0);
    for (int dim = 0; dim < 3; dim++) {
      assertThat(view.indexSelect(dim, index).plain())
          .isEqualTo(copy.indexSelect(dim, index).plain());
    }
  }

  @Test
  void doesNotCopyTheRest() {
    // A copy would take 16 GB.
    Tensor view = Tensor.ofLongs(7, 8).expand(1_000_000_000, 2);
    assertThat(view.indexSelect(0, Tensor.ofLongs(999_999_999, 3)).plain().toLongs())
        .containsExactly(7, 8, 7, 8);
  }
}
