package io.crypten4j.cli;

import io.crypten4j.data.TrainingListener;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Shows a training on standard error: notes always, and a bar if that is a terminal. */
final class Progress implements TrainingListener, AutoCloseable {
  /** Fixed, since a child process cannot ask the terminal. */
  private static final int WIDTH = 78;

  private static final int UPDATE_MILLIS = 200;

  private final boolean leads;
  private final boolean showsBar;
  private @Nullable ProgressBar bar;

  /** The launcher says whether there is a terminal, which Java cannot tell for standard error. */
  Progress(boolean leads) {
    this.leads = leads;
    this.showsBar = leads && Boolean.getBoolean("crypten.terminal");
  }

  @Override
  public void note(String note) {
    OutFolder.note(note);
  }

  /** Of the parties that share a terminal, one speaks for all. */
  @Override
  public void announce(String news) {
    if (leads) {
      note(news);
    }
  }

  @Override
  public void epochsDone(int done, int total) {
    if (!showsBar) {
      return;
    }
    if (bar == null) {
      bar =
          new ProgressBarBuilder()
              .setTaskName("epochs")
              .setInitialMax(total)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(UPDATE_MILLIS)
              .setConsumer(new ConsoleProgressBarConsumer(System.err, WIDTH))
              .build();
    }
    // Trees may stop early.
    bar.maxHint(total).stepTo(done);
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
    }
  }
}
