package dev.staygone.app.console;

import dev.staygone.reconcile.tables.PassLog;
import dev.staygone.window.PassHistory;
import java.util.List;
import java.util.stream.IntStream;

/** Each pass's candidates against its cap, in a box of 100 by 100. */
public record Plot(List<PassHistory.Ended> passes, long top) {
  private static final int FEWEST_SLOTS = 12;

  /** One pass. Heights are from the bottom. */
  public record Bar(double left, double width, double height, double cap, PassHistory.Ended pass) {}

  /** An approval is left out, since it repeats its halted pass's candidates. */
  static Plot of(PassHistory all) {
    List<PassHistory.Ended> passes =
        all.latest().stream().filter(pass -> pass.ending() != PassLog.Ending.APPROVED).toList();
    return new Plot(
        passes,
        passes.stream().mapToLong(pass -> Math.max(pass.candidates(), pass.cap())).max().orElse(0));
  }

  public List<Bar> bars() {
    double width = 100.0 / Math.max(FEWEST_SLOTS, passes.size());
    return IntStream.range(0, passes.size())
        .mapToObj(
            i -> {
              PassHistory.Ended pass = passes.get(i);
              return new Bar(
                  100 - (passes.size() - i) * width,
                  width,
                  Math.max(1.5, scaled(pass.candidates())),
                  scaled(pass.cap()),
                  pass);
            })
        .toList();
  }

  private double scaled(long value) {
    return 92.0 * value / Math.max(1, top);
  }

  /** The plot's text alternative, for screen readers. */
  public String summary() {
    PassHistory.Ended last = passes.get(passes.size() - 1);
    long halted = passes.stream().filter(pass -> pass.ending() == PassLog.Ending.HALTED).count();
    return "The latest pass had %s against a cap of %s, and %s of those shown halted."
        .formatted(
            DisplayFormat.count(last.candidates(), "candidate"),
            DisplayFormat.number(last.cap()),
            halted == 0 ? "none" : halted);
  }
}
