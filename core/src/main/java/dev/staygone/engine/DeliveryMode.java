package dev.staygone.engine;

import dev.staygone.alert.AlertSender;
import dev.staygone.deliver.Delivery;
import dev.staygone.spi.Advice;
import dev.staygone.window.WindowMonitor;
import java.util.function.Consumer;

/** What follows an operation: its deliveries and its pages. */
public interface DeliveryMode {
  /** For a caller that sees to them itself. */
  DeliveryMode NONE =
      new DeliveryMode() {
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
  static DeliveryMode direct(
      Delivery delivery,
      Auditor auditor,
      WindowMonitor monitor,
      AlertSender sender,
      Consumer<Advice> pagerProblems) {
    return new DeliveryMode() {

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
        monitor.check();
        send();
        return report;
      }

      @Override
      public void page() {
        auditor.readBackLate();
        monitor.check();
        send();
      }

      private void send() {
        sender.send().forEach(pagerProblems);
        sender.tidy();
      }
    };
  }
}
