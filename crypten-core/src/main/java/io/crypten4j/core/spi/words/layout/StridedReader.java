package io.crypten4j.core.spi.words.layout;

import java.util.Arrays;

/** Streams a view's elements without making a dense copy of it. */
final class StridedReader implements WordSource {
  private final long[] words;
  private final RunCursor runs;
  private int usedOfRun;

  StridedReader(Layout layout, long[] words) {
    this.words = words;
    this.runs = new RunCursor(layout);
  }

  @Override
  public void next(long[] into, int count) {
    int stride = runs.stride();
    int length = runs.length();
    for (int done = 0; done < count; ) {
      int step = Math.min(count - done, length - usedOfRun);
      int from = runs.start() + usedOfRun * stride;
      if (stride == 1 && step > 8) {
        System.arraycopy(words, from, into, done, step);
      } else if (stride == 0) {
        Arrays.fill(into, done, done + step, words[from]);
      } else {
        for (int i = 0; i < step; i++) {
          into[done + i] = words[from + i * stride];
        }
      }
      done += step;
      usedOfRun += step;
      if (usedOfRun == length) {
        usedOfRun = 0;
        runs.advance();
      }
    }
  }
}
