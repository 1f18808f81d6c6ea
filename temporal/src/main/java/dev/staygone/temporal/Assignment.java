package dev.staygone.temporal;

import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** A workflow's argument: the job group or source that it runs, and the lease. */
public record Assignment(String name, long leaseMillis) {
  /** A step may take any time. Heartbeats, and not this timeout, detect a dead worker. */
  private static final Duration LONGEST_STEP = Duration.ofDays(365);

  private static final Duration LONGEST_RETRY = Duration.ofSeconds(30);

  /** Each source's buckets have a queue of their own, so that a slow source stalls no other. */
  static String listingQueue(String queue, String source) {
    return queue + "/" + source;
  }

  /** Call it within a workflow. Steps are repeated until they succeed. */
  Steps stepsOn(String queue) {
    return Workflow.newActivityStub(
        Steps.class,
        ActivityOptions.newBuilder()
            .setTaskQueue(queue)
            .setStartToCloseTimeout(LONGEST_STEP)
            .setHeartbeatTimeout(Duration.ofMillis(leaseMillis))
            .setRetryOptions(
                RetryOptions.newBuilder()
                    .setMaximumInterval(
                        Collections.min(List.of(LONGEST_RETRY, Duration.ofMillis(leaseMillis))))
                    .build())
            .build());
  }
}
