package dev.staygone.app.json;

import static java.util.Map.entry;

import dev.staygone.alert.AlertSender;
import dev.staygone.app.operations.ErasureOperations;
import dev.staygone.app.operations.ReceiptOperations;
import dev.staygone.app.operations.SnapshotOperations;
import dev.staygone.audit.Finding;
import dev.staygone.erase.ErasureSelection;
import dev.staygone.ledger.ChangeResult;
import dev.staygone.operations.SourceOperations;
import dev.staygone.review.ContentView;
import dev.staygone.review.RecordExplanation;
import dev.staygone.review.RecordInspector;
import dev.staygone.review.ReviewDecision;
import dev.staygone.review.ReviewDetail;
import dev.staygone.review.ReviewItem;
import dev.staygone.spi.DoctorFinding;
import dev.staygone.window.PassHistory;
import java.util.Map;

/**
 * The name that each class has in the OpenAPI document. Generated clients use these names, so they
 * stay the same when a class is renamed.
 */
final class SchemaNames {
  private static final Map<Class<?>, String> DIFFERENT =
      Map.ofEntries(
          entry(AlertSender.class, "Paging"),
          entry(ChangeResult.class, "Judgement"),
          entry(ContentView.class, "PictureView"),
          entry(DoctorFinding.class, "Finding"),
          entry(ErasureOperations.class, "ErasureDesk"),
          entry(ErasureSelection.class, "Selection"),
          entry(ErrorBody.class, "Failure"),
          entry(Finding.class, "AuditFinding"),
          entry(PassHistory.class, "Passes"),
          entry(ReceiptOperations.class, "ErasureDesk"),
          entry(RecordExplanation.class, "Whereabouts"),
          entry(RecordInspector.class, "Inspection"),
          entry(RecordInspector.RecordDetail.class, "Story"),
          entry(ReviewDecision.class, "Deciding"),
          entry(ReviewDetail.class, "Detail"),
          entry(ReviewItem.class, "Item"),
          entry(SnapshotOperations.class, "Snapshots"),
          entry(SourceOperations.class, "Engine"));

  private SchemaNames() {}

  static String of(Class<?> type) {
    return DIFFERENT.getOrDefault(type, type.getSimpleName());
  }
}
