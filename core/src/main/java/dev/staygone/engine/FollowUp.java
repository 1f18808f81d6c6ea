package dev.staygone.engine;

import dev.staygone.deliver.Delivery;
import dev.staygone.spi.Advice;
import dev.staygone.window.Paging;
import dev.staygone.window.Watch;
import java.util.function.Consumer;

/** What follows an operation: its deliveries and its pages. */
public interface FollowUp {
  /** For a caller that sees to them itself. */
  FollowUp NONE =
      new FollowUp() {
        @Override
        public Delivery.Report afterDeletions() {
          return Delivery.Report.NOTHING;
        }

        @Override
        public Delivery.Report afterChanges() {
          return Delivery.Report.NOTHING;
        }

        @Override
        public void page() {}
      };

  /** Gets deletions and pages out, and leaves slower work for later. */
  Delivery.Report afterDeletions();

  Delivery.Report afterChanges();

  void page();

  /** Reads our own sinks back, since a verdict is about what they hold. */
  interface Auditor {
    /** Audits and repairs wherever that is due. */
    void repairDue();

    /** Audits, and repairs nothing, wherever a verdict would otherwise want for an audit. */
    void readBackLate();
  }

  /**
   * Does it all before it returns, as a command must. A page that fails is kept, and told to the
   * listener.
   */
  static FollowUp direct(
      Delivery delivery,
      Auditor auditor,
      Watch watch,
      Paging paging,
      Consumer<Advice> pagerProblems) {
    return new FollowUp() {

      @Override
      public Delivery.Report afterDeletions() {
        Delivery.Report report = delivery.urgent();
        send();
        return report;
      }

      @Override
      public Delivery.Report afterChanges() {
        // A page must not wait behind a long load.
        send();
        Delivery.Report report = delivery.everything();
        auditor.repairDue();
        watch.check();
        send();
        return report;
      }

      @Override
      public void page() {
        auditor.readBackLate();
        watch.check();
        send();
      }

      private void send() {
        paging.send().forEach(pagerProblems);
        paging.tidy();
      }
    };
  }
}
