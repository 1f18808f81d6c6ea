package dev.staygone.app.operations;

import dev.staygone.audit.StoredIdFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What was detected about a source and a store. It holds no password.
 *
 * @param description the store and its layout
 * @param idPrefixes what the stored IDs have before the source's
 * @param sampled the distinct IDs that were looked at: all, unless there are thousands
 * @param matched those among them that the source has
 */
public record Detection(
    String source,
    String store,
    String type,
    String description,
    String collection,
    String idField,
    List<String> idPrefixes,
    List<StoredIdFormat.Respelling> idRespellings,
    List<String> idsSkipped,
    int sampled,
    int matched) {

  /** How a stored ID becomes the source's, in words. */
  public String describeIds() {
    List<String> parts = new ArrayList<>(List.of("field " + idField));
    if (!idPrefixes.equals(List.of(""))) {
      parts.add(
          "after "
              + idPrefixes.stream()
                  .map(prefix -> prefix.isEmpty() ? "nothing" : prefix)
                  .collect(Collectors.joining(" or ")));
    }
    idRespellings.forEach(
        respelling ->
            parts.add(
                switch (respelling) {
                  case PART_SUFFIX -> "with a suffix for each part";
                  case BACKSLASHES -> "with Windows separators";
                  case PERCENT_ENCODING -> "percent-encoded";
                  case NFC, NFD -> "in another Unicode form";
                }));
    return String.join(", ", parts);
  }
}
