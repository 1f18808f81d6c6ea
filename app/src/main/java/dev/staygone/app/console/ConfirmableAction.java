package dev.staygone.app.console;

import dev.staygone.ledger.Operator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * An action that an operator is asked to confirm.
 *
 * @param subject what it is about. Two actions on one subject never run at once.
 * @param effects exactly what will happen
 * @param destructive whether it deletes
 * @param facts the state that the screen showed. It is read again on confirmation, and must be
 *     equal.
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
  /** For an action that checks its own preconditions when it runs. */
  static final Supplier<?> NO_FACTS = () -> true;
}
