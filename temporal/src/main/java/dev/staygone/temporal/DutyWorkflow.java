package dev.staygone.temporal;

import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/**
 * Keeps one {@code JobGroup} running on some worker. Its jobs poll several times a second, which
 * would overflow a workflow's history, so they run inside one activity.
 */
@WorkflowInterface
public interface DutyWorkflow {
  @WorkflowMethod
  void run(Assignment assignment);

  /** Each term is a workflow run of its own. */
  final class Shifts implements DutyWorkflow {
    @Override
    public void run(Assignment assignment) {
      if (assignment.stepsOn(Workflow.getInfo().getTaskQueue()).work(assignment)) {
        Workflow.continueAsNew(assignment);
      }
    }
  }
}
