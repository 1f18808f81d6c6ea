package dev.staygone.app.json;

import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.Rejections;
import dev.staygone.review.Inspection;
import dev.staygone.review.Item;
import dev.staygone.window.Paging;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects around each list. {@code next} is the API's position for the page after. */
public final class Lists {
  private Lists() {}

  /** Of {@code list}. */
  public record RecordList(Stream<Inspection.Summary> records, @Nullable String next) {}

  /** Of {@code review list}. */
  public record ItemList(Stream<Item> items, @Nullable String next) {}

  /** Of {@code rejections}. */
  public record RejectionList(Stream<Rejections.Rejection> rejections, @Nullable String next) {}

  /** Of {@code decisions}. */
  public record DecisionList(Stream<Decisions.Decision> decisions, @Nullable String next) {}

  /** Of {@code alerts test}. */
  public record TrialList(Map<String, Paging.Trial> pagers) {}
}
