package dev.staygone.spi;

import java.util.Map;

/**
 * A record as someone saw it at one moment.
 *
 * @param title empty where there is none
 * @param fields the record's other data, kept in the ledger and not indexed
 */
public record Picture(String title, Content content, Map<String, String> fields) {
  public static final Picture EMPTY = ofText("");

  public static Picture ofText(String text) {
    return new Picture("", new Content.Text(text), Map.of());
  }
}
