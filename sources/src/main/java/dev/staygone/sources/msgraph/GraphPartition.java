package dev.staygone.sources.msgraph;

import com.fasterxml.jackson.databind.JsonNode;

/** A drive, or a collection of the directory. Its name is its path in Graph. */
sealed interface GraphPartition permits Drive, Directory {
  /** Parses a name that {@link #path} returned. */
  static GraphPartition named(String path) {
    return Directory.at(path)
        .<GraphPartition>map(it -> it)
        .orElseGet(() -> new Drive(path.substring(Drive.PREFIX.length())));
  }

  String path();

  /** Converts Graph's ID of an item or a folder in this partition to ours. */
  String recordId(String graphId);

  /** The path that starts a full listing. */
  String delta();

  /** The path that returns the current delta link. */
  String latest();

  /** The path of one object. */
  String object(String graphId);

  /** A path that succeeds if the app can still read this partition. */
  String accessCheck();

  boolean isRemoved(JsonNode entry);
}
