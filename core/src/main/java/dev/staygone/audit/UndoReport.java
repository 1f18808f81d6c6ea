package dev.staygone.audit;

/**
 * What the undoing of a fix put back.
 *
 * @param barred records that stay away, since an operator has deleted them
 */
public record UndoReport(String fix, long records, long rows, long barred) {}
