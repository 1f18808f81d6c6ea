package dev.staygone.sources.msgraph;

import com.fasterxml.jackson.databind.JsonNode;

/** A drive, or a collection of the directory. Its name is its path in Graph. */
sealed interface GraphPartition permits Drive, Directory {
  /** Reads a name that {@link #path} gave. */
  static GraphPartition named(String path) {
    return Directory.at(path)
        .<GraphPartition>map(it -> it)
        .orElseGet(() -> new Drive(path.substring(Drive.PREFIX.length())));
  }

  String path();

  /** The ID of a record or a folder in this part, from Graph's ID for it. */
  String recordId(String graphId);

  /** The first request of an enumeration. */
  String delta();

  /** The request for the delta link of this moment. */
  String latest();

  /** The request for one of its objects. */
  String object(String graphId);

  /** A request that succeeds as long as the app can see into this part. */
  String proof();

  boolean isRemoved(JsonNode entry);
}
