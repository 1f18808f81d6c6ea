package dev.staygone.sources.msgraph;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A parsed record ID: {@code drives/DRIVE/ITEM}, {@code users/ID} or {@code groups/ID}. */
record GraphId(GraphPartition part, String graphId) {
  private static final Pattern FORM = Pattern.compile("(?s)(users|groups|drives/[^/]+)/(.+)");

  /**
   * Returns nothing for an ID that this source would never list, including another spelling of one.
   */
  static Optional<GraphId> of(String id) {
    Matcher form = FORM.matcher(id);
    return form.matches()
        ? Optional.of(new GraphId(GraphPartition.named(form.group(1)), form.group(2)))
            .filter(parsed -> parsed.id().equals(id))
        : Optional.empty();
  }

  String id() {
    return part.recordId(graphId);
  }
}
