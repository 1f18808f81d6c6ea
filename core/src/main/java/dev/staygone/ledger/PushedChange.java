package dev.staygone.ledger;

import org.jspecify.annotations.Nullable;

/** One change from a writer, with the generation that the writer saw when it read. */
public sealed interface PushedChange {
  String id();

  @Nullable Long generation();

  /**
   * Creates or replaces a record.
   *
   * @param recreate the writer's claim that it means to bring a deleted record back
   */
  record Write(
      String id,
      @Nullable Long generation,
      EncodedContent content,
      boolean recreate,
      @Nullable Parent parent)
      implements PushedChange {}

  record Delete(String id, @Nullable Long generation) implements PushedChange {}

  /** A record of the same source, and the generation at which the writer read it. */
  record Parent(String id, @Nullable Long generation) {}
}
