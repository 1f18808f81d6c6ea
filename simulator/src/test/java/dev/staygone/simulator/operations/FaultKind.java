package dev.staygone.simulator.operations;

/** A kind of fault. A seed uses only a few, so that none always hides another. */
enum FaultKind {
  CUT_LISTINGS,
  FALSE_DELETIONS,
  BLIND_FETCHES,
  MASS_DELETIONS,
  OUTAGES,
  OLD_EXPORTS,
  OPERATOR_DELETIONS,
  SOURCE_CONFIG,
  SINK_CONFIG,
  RESTORES,
  RESTORES_WITHOUT_JOURNAL,
  CLOCK_STEPS,
  OUTSIDE_WRITES,
  REFUSED_DELETES
}
