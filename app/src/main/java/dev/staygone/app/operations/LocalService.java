package dev.staygone.app.operations;

import dev.staygone.engine.Service;
import dev.staygone.temporal.Membership;
import org.jspecify.annotations.Nullable;

/** This process's background jobs, and the operations that leave delivery and alerts to them. */
public final class LocalService implements AutoCloseable {
  private final Service service;
  private final AppOperations operations;
  private final @Nullable Membership membership;

  /** The membership is null unless this process is a worker. */
  LocalService(Service service, AppOperations operations, @Nullable Membership membership) {
    this.service = service;
    this.operations = operations;
    this.membership = membership;
  }

  public AppOperations operations() {
    return operations;
  }

  public void start() {
    service.start();
  }

  /**
   * Runs each job once on this thread, in place of {@link #start}, for a caller that owns the
   * clock.
   */
  public void step() {
    service.step();
  }

  @Override
  public void close() {
    try (service) {
      if (membership != null) {
        membership.close();
      }
    }
  }
}
