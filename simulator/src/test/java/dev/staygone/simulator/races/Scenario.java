package dev.staygone.simulator.races;

/** One source, with the world behind it and the jobs that serve it. */
interface Scenario {
  String name();

  /** Picks a record, and most often the same one, since a race needs several jobs on one record. */
  String someId();

  /** Lets something happen in the world. */
  void stir();

  void startJob();

  /** With the faults over, brings the ledger up to date and checks it. */
  void settle();
}
