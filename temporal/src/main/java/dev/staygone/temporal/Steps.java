package dev.staygone.temporal;

import dev.staygone.engine.PassSteps;
import dev.staygone.reconcile.SharedPass;
import io.temporal.activity.ActivityInterface;
import org.jspecify.annotations.Nullable;

/** The activities. Sources and job groups are identified by their names in the config. */
@ActivityInterface(namePrefix = "Staygone")
public interface Steps {
  /**
   * Runs a job group for one term. Returns false if the worker's config no longer has the
   * assignment.
   */
  boolean work(Assignment assignment);

  /** Returns null if the worker's config no longer has the assignment. */
  PassSteps.@Nullable Next beginPass(Assignment source);

  SharedPass.Listed listBuckets(String source, SharedPass.Begun pass);

  void finishPass(String source, SharedPass.Begun pass, SharedPass.Listed listed);
}
