package dev.staygone.spi;

import static java.util.Objects.requireNonNull;

import java.util.Map;

/**
 * A record's title, body and fields.
 *
 * @param title empty where there is none
 * @param fields the record's other data, kept in the ledger and not indexed
 */
public record RecordContent(String title, Body body, Map<String, String> fields) {
  public static final RecordContent EMPTY = ofText("");

  public RecordContent {
    requireNonNull(title);
    requireNonNull(body);
    requireNonNull(fields);
  }

  public static RecordContent ofText(String text) {
    return new RecordContent("", new Body.Text(text), Map.of());
  }
}
