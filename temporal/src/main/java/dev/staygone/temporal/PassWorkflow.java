package dev.staygone.temporal;

import dev.staygone.engine.PassSteps;
import dev.staygone.reconcile.SharedPass;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Keeps one source's schedule, and spreads each pass's buckets over the workers. */
@WorkflowInterface
public interface PassWorkflow {
  @WorkflowMethod
  void run(Assignment source);

  /** A run ends after one pass, or after some waits, which keeps its history short. */
  final class Schedule implements PassWorkflow {
    private static final int MOST_WAITS = 100;

    /** A source with more buckets has several in each activity. */
    private static final int MOST_ACTIVITIES = 240;

    @Override
    public void run(Assignment source) {
      String queue = Workflow.getInfo().getTaskQueue();
      Steps steps = source.stepsOn(queue);
      for (int waits = 0; waits < MOST_WAITS; waits++) {
        PassSteps.Next next = steps.beginPass(source);
        if (next == null) {
          return;
        }
        SharedPass.Begun pass = next.pass();
        if (pass != null) {
          Steps listers = source.stepsOn(Assignment.listingQueue(queue, source.name()));
          steps.finishPass(source.name(), pass, list(listers, source.name(), pass));
          break;
        }
        Workflow.sleep(next.waitMillis());
      }
      Workflow.continueAsNew(source);
    }

    private static SharedPass.Listed list(Steps listers, String source, SharedPass.Begun pass) {
      List<Integer> all = pass.buckets();
      int size = (all.size() - 1) / MOST_ACTIVITIES + 1;
      List<Promise<SharedPass.Listed>> listings = new ArrayList<>();
      for (int from = 0; from < all.size(); from += size) {
        List<Integer> some = all.subList(from, Math.min(all.size(), from + size));
        // The history stores every argument, so each activity gets only its own buckets.
        var part =
            new SharedPass.Begun(
                pass.number(),
                some,
                some.stream().filter(pass.vanished()::contains).collect(Collectors.toSet()));
        listings.add(Async.function(listers::listBuckets, source, part));
      }
      return listings.stream()
          .map(Promise::get)
          .reduce(SharedPass.Listed.NOTHING, SharedPass.Listed::plus);
    }
  }
}
