package dev.staygone.engine;

import dev.staygone.deliver.Delivery;

/**
 * Who does the work that follows an operation: the calling thread, or the jobs of a {@link
 * Service}.
 */
public interface DeliveryMode {
  /** Does nothing. The caller delivers later. */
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
        public void checkAlerts() {}
      };

  /** Delivers deletions and sends alerts, and leaves new content for later. */
  Delivery.Report afterDeletions();

  /** Delivers everything that is queued. */
  Delivery.Report afterChanges();

  /** Checks every window, and sends the alerts that are due. */
  void checkAlerts();

  /**
   * Cleans the adopted stores after an operator's decision. {@link #afterChanges} does so too. A
   * service has jobs for that, so by default it does nothing.
   */
  default Delivery.Report cleanAdopted() {
    return Delivery.Report.NOTHING;
  }

  /**
   * Runs the upkeep that ends a sync. A service has jobs for that, so by default it does nothing.
   */
  default void afterSync() {}
}
