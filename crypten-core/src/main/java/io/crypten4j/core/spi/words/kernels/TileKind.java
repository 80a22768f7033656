package io.crypten4j.core.spi.words.kernels;

import io.crypten4j.core.spi.words.kernels.products.Router;
import io.crypten4j.core.spi.words.kernels.products.Tile;
import io.crypten4j.core.spi.words.kernels.products.TileRouter;

/** The vector tiles. They are loaded by name, as their classes cannot link without the module. */
enum TileKind {
  PLAIN("vector-plain", "VectorPlainTile", 3, 0.12),
  WINOGRAD("vector-winograd", "VectorWinogradTile", 3, 0.3),
  LIMBS("vector-limbs", "VectorLimbTile", 32, 0.45);

  final String label;

  /** The shortest side of a product at which packing for this tile pays. */
  private final int leastSide;

  /** In cycles, on the CPUs that the tile is for. */
  private final double multiplyAddCost;

  private final String className;

  TileKind(String label, String className, int leastSide, double multiplyAddCost) {
    this.label = label;
    this.className = className;
    this.leastSide = leastSide;
    this.multiplyAddCost = multiplyAddCost;
  }

  Router newRouter() {
    return new TileRouter(this::newTile, leastSide, multiplyAddCost);
  }

  Tile newTile() {
    try {
      return Class.forName(TileKind.class.getPackageName() + "." + className)
          .asSubclass(Tile.class)
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "cannot load the %s kernel; -D%s=scalar does without it"
              .formatted(label, KernelChoice.PROPERTY),
          e);
    }
  }
}
