package dev.staygone.spi;

import java.util.Map;

/**
 * A record as someone saw it at one moment.
 *
 * @param title empty where there is none
 * @param fields the record's other data, kept in the ledger and not indexed
 */
public record RecordContent(String title, Body body, Map<String, String> fields) {
  public static final RecordContent EMPTY = ofText("");

  public static RecordContent ofText(String text) {
    return new RecordContent("", new Body.Text(text), Map.of());
  }
}
