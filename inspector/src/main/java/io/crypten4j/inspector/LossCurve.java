package io.crypten4j.inspector;

import java.util.ArrayList;
import java.util.List;

/** The loss by training step, averaged over ever longer stretches so that it stays short. */
final class LossCurve {
  private static final int MAX_POINTS = 1000;

  private List<double[]> points = new ArrayList<>();
  private int stride = 1;
  private int pending;
  private double sum;

  void add(int step, double loss) {
    sum += loss;
    if (++pending < stride) {
      return;
    }
    points.add(new double[] {step, sum / pending});
    pending = 0;
    sum = 0;
    if (points.size() == MAX_POINTS) {
      List<double[]> halved = new ArrayList<>();
      for (int i = 0; i < MAX_POINTS; i += 2) {
        double[] later = points.get(i + 1);
        halved.add(new double[] {later[0], (points.get(i)[1] + later[1]) / 2});
      }
      points = halved;
      stride *= 2;
    }
  }

  List<double[]> points() {
    return List.copyOf(points);
  }
}
