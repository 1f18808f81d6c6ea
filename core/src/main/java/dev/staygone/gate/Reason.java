package dev.staygone.gate;

/** Why a change was rejected or held. */
public enum Reason {
  ERASED("the record was erased"),
  NO_GENERATION("it has no generation, so its age is unknown"),
  OLDER_THAN_WITNESS("it was read before the record was deleted"),
  UNCLEAR_INTENT("the record was deleted, and nothing trusted says that it should return"),
  UNTRUSTED_MARKER("its writer is not trusted to recreate records"),
  BEHIND_LIVE("it is older than the live record"),
  CONFLICT("it has the live record's generation and other content"),
  STALE_REFERENCE("its parent was deleted, and has not been read since"),
  ERASED_SUBJECT("it names a data subject who was erased, so its content was not kept"),
  DISMISSED("a person has dismissed this same change");

  private final String explanation;

  Reason(String explanation) {
    this.explanation = explanation;
  }

  public String explanation() {
    return explanation;
  }
}
