package dev.staygone.app.cli;

import dev.staygone.work.Progress;
import java.time.Duration;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Draws a bar on standard error, once a piece of work has lasted long enough to want one. */
final class ProgressBars implements Progress {
  private static final Duration QUIET = Duration.ofSeconds(1);

  @Override
  public Task start(String what, long total) {
    long began = System.nanoTime();
    return new Task() {
      private @Nullable ProgressBar bar;
      private long done;

      @Override
      public synchronized void advance(long steps) {
        done += steps;
        if (bar != null) {
          bar.stepTo(done);
        } else if (System.nanoTime() - began > QUIET.toNanos()) {
          bar =
              new ProgressBarBuilder()
                  .setTaskName(what)
                  .setInitialMax(total)
                  .startsFrom(done, Duration.ofNanos(System.nanoTime() - began))
                  .setStyle(ProgressBarStyle.ASCII)
                  .setUpdateIntervalMillis(250)
                  .setConsumer(new ConsoleProgressBarConsumer(System.err, 100))
                  .build();
        }
      }

      @Override
      public synchronized void close() {
        if (bar != null) {
          bar.close();
        }
      }
    };
  }
}
