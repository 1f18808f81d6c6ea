package dev.staygone.temporal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Temporal's histories hold these names, so workflows that are running at an upgrade need them. */
class WorkflowNamesTest {
  @Test
  void workflowsActivitiesAndTheirFieldsKeepTheirNames() {
    assertThat(Stream.of(DutyWorkflow.class, PassWorkflow.class).map(Class::getSimpleName))
        .containsExactly("DutyWorkflow", "PassWorkflow");
    assertThat(Stream.of(Steps.class.getMethods()).map(WorkflowNamesTest::describe).sorted())
        .containsExactly(
            "beginPass[{name:String leaseMillis:long}] {pass:{number:long buckets:List vanished:Set} waitMillis:long}",
            "finishPass[String, {number:long buckets:List vanished:Set}, {buckets:Set pages:long asOfMillis:long}] void",
            "listBuckets[String, {number:long buckets:List vanished:Set}] {buckets:Set pages:long asOfMillis:long}",
            "work[{name:String leaseMillis:long}] boolean");
  }

  private static String describe(java.lang.reflect.Method activity) {
    return activity.getName()
        + Stream.of(activity.getParameterTypes()).map(WorkflowNamesTest::fields).toList()
        + " "
        + fields(activity.getReturnType());
  }

  private static String fields(Class<?> type) {
    return type.isRecord()
        ? Stream.of(type.getRecordComponents())
            .map(part -> part.getName() + ":" + fields(part.getType()))
            .collect(Collectors.joining(" ", "{", "}"))
        : type.getSimpleName();
  }
}
