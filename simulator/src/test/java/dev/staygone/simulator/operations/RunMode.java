package dev.staygone.simulator.operations;

/** How the product is run. */
enum RunMode {
  /** Each command is a process of its own. */
  CRON,
  SERVE,
  /** As workers do: duties in a service, and passes in shared steps. */
  WORKERS
}
