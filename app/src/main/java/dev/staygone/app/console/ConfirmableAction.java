package dev.staygone.app.console;

import dev.staygone.ledger.Operator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Something that an operator is asked to confirm.
 *
 * @param subject what it is about. Two decisions on one subject never run at once.
 * @param effects exactly what will happen
 * @param destructive whether it deletes
 * @param facts what the screen rests on. They are read again on confirmation, and must be the same.
 * @param back the screen that it came from
 */
public record ConfirmableAction(
    String subject,
    String question,
    List<String> effects,
    String button,
    boolean destructive,
    Supplier<?> facts,
    Function<Operator, ActionResult> action,
    String back) {
  /** For a decision that is judged as it is carried out. */
  static final Supplier<?> NO_FACTS = () -> true;
}
