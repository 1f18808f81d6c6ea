package dev.staygone.temporal;

import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/**
 * Keeps one duty staffed. Its lanes poll several times a second, which no history could hold, so
 * they run within an activity.
 */
@WorkflowInterface
public interface DutyWorkflow {
  @WorkflowMethod
  void run(Assignment assignment);

  /** Each shift is a run of its own. */
  final class Shifts implements DutyWorkflow {
    @Override
    public void run(Assignment assignment) {
      if (assignment.stepsOn(Workflow.getInfo().getTaskQueue()).work(assignment)) {
        Workflow.continueAsNew(assignment);
      }
    }
  }
}
